package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;

/**
 * A bound FROM clause, or part of one: a plan, and the tables whose columns it puts side by side.
 */
record FromClause(RelNode plan, List<Table> tables) {
  /**
   * One table in the clause.
   *
   * @param name its alias, or its database, schema and name
   */
  record Table(List<String> name, List<BoundQuery.Output> columns) {
    String exposedName() {
      return name.isEmpty() ? "" : Util.last(name);
    }

    boolean isCalled(List<String> qualifier) {
      int skipped = name.size() - qualifier.size();
      return skipped >= 0
          && IntStream.range(0, qualifier.size())
              .allMatch(i -> qualifier.get(i).equalsIgnoreCase(name.get(skipped + i)));
    }
  }

  static FromClause of(BoundQuery query, List<String> name) {
    return new FromClause(query.plan(), List.of(new Table(name, query.outputs())));
  }

  /** This clause's tables and then another's, over the plan that joins the two. */
  FromClause join(FromClause right, RelNode joined) {
    for (Table added : right.tables) {
      if (tables.stream()
          .anyMatch(
              table ->
                  !table.name().isEmpty()
                      && table.isCalled(added.name())
                      && !added.name().isEmpty())) {
        throw new SluiceException(
            ErrorCode.INVALID_QUERY,
            "FROM has two tables called '%s'. Give one an alias.".formatted(added.exposedName()));
      }
    }
    return new FromClause(joined, Stream.concat(tables.stream(), right.tables.stream()).toList());
  }
}
