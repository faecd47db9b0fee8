package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIGINT;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.TINYINT;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules;
import dev.sluice.catalog.TableRules.Index;
import dev.sluice.sql.ast.IndexKind;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views of {@code sys} that list local tables' indexes, defaults, checks and IDENTITY columns.
 */
final class IndexViews {
  /** By SQL Server's number for the type of an index. */
  private static final ImmutableMap<Integer, String> TYPES =
      ImmutableMap.of(
          0,
          "HEAP",
          1,
          "CLUSTERED",
          2,
          "NONCLUSTERED",
          5,
          "CLUSTERED COLUMNSTORE",
          6,
          "NONCLUSTERED COLUMNSTORE");

  /** A null index stands for the heap of a table that has no clustered one. */
  private record Entry(LocalTable table, int id, @Nullable Index index) {
    boolean is(Predicate<IndexKind> test) {
      return index != null && test.test(index.kind());
    }

    boolean isColumnstore() {
      return is(IndexKind.COLUMNSTORE::equals);
    }

    int type() {
      return index == null ? 0 : (isColumnstore() ? 5 : 1) + (index.clustered() ? 0 : 1);
    }

    Stream<IndexColumn> columns() {
      List<TableRules.Part> parts = index == null ? List.of() : index.parts();
      return IntStream.range(0, parts.size())
          .mapToObj(i -> new IndexColumn(this, i + 1, parts.get(i)));
    }
  }

  private record IndexColumn(Entry entry, int position, TableRules.Part part) {}

  private record Rule<T>(LocalTable table, T rule) {}

  private IndexViews() {}

  static List<SystemView> all() {
    return List.of(indexes(), indexColumns(), identityColumns(), defaults(), checks());
  }

  private static Stream<LocalTable> tables(SystemState state) {
    return state
        .tables()
        .map(SystemState.TableEntry::relation)
        .filter(LocalTable.class::isInstance)
        .map(LocalTable.class::cast);
  }

  private static Stream<Entry> entries(LocalTable table) {
    List<Index> indexes = table.rules().indexes();
    Index clustered = indexes.stream().filter(Index::clustered).findAny().orElse(null);
    List<Index> others = indexes.stream().filter(index -> !index.clustered()).toList();
    return Stream.concat(
        Stream.of(new Entry(table, clustered == null ? 0 : 1, clustered)),
        IntStream.range(0, others.size()).mapToObj(i -> new Entry(table, i + 2, others.get(i))));
  }

  private static SystemView indexes() {
    return sys("indexes", state -> tables(state).flatMap(IndexViews::entries))
        .column("object_id", INT, entry -> entry.table().id())
        .nullable("name", NAME, entry -> entry.index() == null ? null : entry.index().name())
        .column("index_id", INT, Entry::id)
        .column("type", TINYINT, Entry::type)
        .column("type_desc", text(60), entry -> TYPES.get(entry.type()))
        .column("is_unique", BIT, entry -> entry.is(IndexKind::isUnique))
        .column("is_primary_key", BIT, entry -> entry.is(IndexKind.PRIMARY_KEY::equals))
        .column("is_unique_constraint", BIT, entry -> entry.is(IndexKind.UNIQUE_CONSTRAINT::equals))
        .column("is_disabled", BIT, entry -> false)
        .column("has_filter", BIT, entry -> false);
  }

  private static SystemView indexColumns() {
    return sys(
            "index_columns",
            state -> tables(state).flatMap(IndexViews::entries).flatMap(Entry::columns))
        .column("object_id", INT, column -> column.entry().table().id())
        .column("index_id", INT, column -> column.entry().id())
        .column("index_column_id", INT, IndexColumn::position)
        .column(
            "column_id", INT, column -> column.entry().table().indexOf(column.part().column()) + 1)
        .column(
            "key_ordinal", INT, column -> column.entry().isColumnstore() ? 0 : column.position())
        .column("is_descending_key", BIT, column -> column.part().descending())
        .column(
            "column_store_order_ordinal",
            INT,
            column ->
                column.entry().isColumnstore() && column.entry().id() == 1 ? column.position() : 0);
  }

  private static SystemView identityColumns() {
    return rules("identity_columns", rules -> Stream.ofNullable(rules.identity()))
        .column("object_id", INT, row -> row.table().id())
        .column("name", NAME, row -> row.rule().column())
        .column("column_id", INT, row -> row.table().indexOf(row.rule().column()) + 1)
        .column("seed_value", BIGINT, row -> row.rule().seed())
        .column("increment_value", BIGINT, row -> row.rule().step());
  }

  private static SystemView defaults() {
    return rules("default_constraints", rules -> rules.defaults().stream())
        .column("name", NAME, row -> row.rule().name())
        .column("parent_object_id", INT, row -> row.table().id())
        .column("parent_column_id", INT, row -> row.table().indexOf(row.rule().column()) + 1)
        .column("definition", TEXT, row -> row.rule().value());
  }

  private static SystemView checks() {
    return rules("check_constraints", rules -> rules.checks().stream())
        .column("name", NAME, row -> row.rule().name())
        .column("parent_object_id", INT, row -> row.table().id())
        .column("definition", TEXT, row -> row.rule().condition());
  }

  private static <T> DeclaredView<Rule<T>> rules(
      String name, Function<TableRules, Stream<T>> kind) {
    return sys(
        name,
        state ->
            tables(state)
                .flatMap(table -> kind.apply(table.rules()).map(rule -> new Rule<>(table, rule))));
  }
}
