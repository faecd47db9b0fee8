package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.type.DataType.BIGINT;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.Statistics;
import dev.sluice.type.Column;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code sys.stats}, which also shows the counts, and {@code sys.stats_columns}. */
final class StatisticsViews {
  /** The counts are withheld if they cover rows that a security policy hides. */
  private record Entry(Statistics statistics, boolean withheld) {}

  private record StatisticsColumn(Statistics statistics, int position, int columnId) {}

  private StatisticsViews() {}

  static List<SystemView> all() {
    return List.of(stats(), statsColumns());
  }

  private static Stream<Statistics> statistics(SystemState state) {
    return state
        .tables()
        .flatMap(
            table -> state.catalog().dependents(Statistics.class, table.relation().id()).stream());
  }

  private static SystemView stats() {
    return sys(
            "stats",
            state ->
                statistics(state)
                    .map(
                        each ->
                            new Entry(
                                each,
                                SecurityPolicy.protects(
                                    each.header().parentId(), state.catalog()))))
        .column("object_id", INT, entry -> entry.statistics().header().parentId())
        .column("name", NAME, entry -> entry.statistics().name())
        .column("stats_id", INT, entry -> entry.statistics().id())
        .column("auto_created", BIT, entry -> false)
        .column("user_created", BIT, entry -> true)
        .column("no_recompute", BIT, entry -> true)
        .column("has_filter", BIT, entry -> false)
        .nulls(TEXT, "filter_definition")
        .column("last_updated", DATETIME, entry -> entry.statistics().header().modified())
        .nullable("row_count", BIGINT, entry -> entry.withheld() ? null : entry.statistics().rows())
        .nullable(
            "distinct_count",
            BIGINT,
            entry -> entry.withheld() ? null : entry.statistics().distinctValues());
  }

  private static SystemView statsColumns() {
    return sys(
            "stats_columns",
            state -> statistics(state).flatMap(each -> columns(each, state.catalog())))
        .column("object_id", INT, column -> column.statistics().header().parentId())
        .column("stats_id", INT, column -> column.statistics().id())
        .column("stats_column_id", INT, StatisticsColumn::position)
        .column("column_id", INT, StatisticsColumn::columnId);
  }

  private static Stream<StatisticsColumn> columns(Statistics statistics, Catalog catalog) {
    List<String> names =
        catalog.get(Relation.class, statistics.header().parentId()).columns().stream()
            .map(Column::name)
            .toList();
    return IntStream.range(0, statistics.columns().size())
        .mapToObj(
            index ->
                new StatisticsColumn(
                    statistics, index + 1, names.indexOf(statistics.columns().get(index)) + 1));
  }
}
