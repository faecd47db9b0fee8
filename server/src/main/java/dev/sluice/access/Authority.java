package dev.sluice.access;

import dev.sluice.catalog.Caller;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whose text a statement is, when it is not the client's own. A sysadmin is in neither list.
 *
 * @param authors of all the procedures that are running
 * @param lenders the authors of the procedure that holds the statement, whose rights to data it has
 *     in place of the caller's; null for the client's text and for dynamic SQL
 */
public record Authority(List<Caller> authors, @Nullable List<Caller> lenders) {
  public static final Authority CLIENT = new Authority(List.of(), null);

  public Authority inProcedureBy(List<Caller> its) {
    return new Authority(Stream.concat(authors.stream(), its.stream()).distinct().toList(), its);
  }

  public Authority inDynamicSql() {
    return new Authority(authors, null);
  }
}
