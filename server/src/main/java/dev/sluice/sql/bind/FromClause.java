package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A bound FROM clause, or part of one: a plan, and the tables whose columns it puts side by side.
 */
record FromClause(RelNode plan, List<Table> tables) {
  /**
   * One table in the clause.
   *
   * @param name its alias, or its database, schema and name
   * @param files null unless it is an OPENROWSET or an external table of files
   */
  record Table(List<String> name, List<BoundQuery.Output> columns, @Nullable FileMention files) {
    Table(List<String> name, List<BoundQuery.Output> columns) {
      this(name, columns, null);
    }

    /** The columns without those that are taken from files' paths on request. */
    List<BoundQuery.Output> visible() {
      return files == null ? columns : Util.skipLast(columns, files.hidden().size());
    }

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

  /** This clause as one table, with other names for its columns if any are given. */
  FromClause as(String alias, List<String> columnNames) {
    FileMention files = tables.size() == 1 ? tables.get(0).files() : null;
    List<BoundQuery.Output> columns =
        new ArrayList<>(tables.stream().flatMap(table -> table.columns().stream()).toList());
    if (!columnNames.isEmpty()) {
      List<BoundQuery.Output> visible = files == null ? columns : tables.get(0).visible();
      Collections.copy(
          columns, new BoundQuery(plan, visible).renamed(columnNames, alias).outputs());
    }
    return new FromClause(plan, List.of(new Table(List.of(alias), List.copyOf(columns), files)));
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
