package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.standard;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIGINT;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.SMALLINT;
import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Keys;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.TableRules;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.system.SystemState.TableEntry;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views of keys, for JDBC and in {@code INFORMATION_SCHEMA}. Rows cannot be changed through a
 * key, so every rule reads NO ACTION.
 */
final class KeyViews {
  /**
   * A key of a table.
   *
   * @param index null for a foreign key
   * @param target null for any other
   */
  private record Key(
      TableEntry table,
      String name,
      List<String> columns,
      TableRules.@Nullable Index index,
      @Nullable Target target) {
    TableRules.Index requiredIndex() {
      return requireNonNull(index);
    }

    String type() {
      return index == null
          ? "FOREIGN KEY"
          : index.kind() == IndexKind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE";
    }

    Stream<KeyColumn> parts() {
      return IntStream.range(0, columns.size()).mapToObj(place -> new KeyColumn(this, place));
    }

    Target requiredTarget() {
      return requireNonNull(target);
    }
  }

  /** What a foreign key points at. */
  private record Target(TableEntry table, List<String> columns) {
    /** Null where the columns are unique without being the primary key. */
    @Nullable String keyName() {
      Keys.Primary primary = table.relation().keys().primary();
      return primary != null && Set.copyOf(primary.columns()).equals(Set.copyOf(columns))
          ? primary.name()
          : null;
    }
  }

  private record KeyColumn(Key key, int index) {
    TableEntry table() {
      return key.table();
    }

    Target target() {
      return key.requiredTarget();
    }

    String name() {
      return key.columns().get(index);
    }

    int position() {
      return index + 1;
    }
  }

  private KeyViews() {}

  static List<SystemView> all() {
    return List.of(
        jdbcPrimaryKeys(),
        jdbcForeignKeys(),
        jdbcIndexes(),
        tableConstraints(),
        keyColumnUsage(),
        referentialConstraints());
  }

  private static Stream<TableEntry> tablesEverywhere(SystemState state) {
    return state.catalog().all(Database.class).stream().flatMap(state::tablesOf);
  }

  private static Stream<Key> indexes(TableEntry table, Predicate<IndexKind> kinds) {
    Stream<TableRules.Index> indexes =
        table.relation() instanceof LocalTable local
            ? local.rules().indexes().stream()
            : Stream.ofNullable(table.relation().keys().primary()).map(KeyViews::outsideIndex);
    return indexes
        .filter(index -> kinds.test(index.kind()))
        .map(index -> new Key(table, index.name(), index.columns(), index, null));
  }

  private static TableRules.Index outsideIndex(Keys.Primary key) {
    return new TableRules.Index(
        key.name(),
        IndexKind.PRIMARY_KEY,
        false,
        false,
        key.columns().stream().map(column -> new TableRules.Part(column, false)).toList());
  }

  private static Stream<Key> foreignKeys(TableEntry table, Catalog catalog) {
    return table.relation().keys().foreign().stream()
        .flatMap(
            key ->
                target(key, catalog)
                    .map(target -> new Key(table, key.name(), key.columns(), null, target))
                    .stream());
  }

  private static Optional<Target> target(Keys.Foreign key, Catalog catalog) {
    return catalog
        .find(Relation.class, key.targetId())
        .map(
            relation -> {
              Schema schema = catalog.schemaOf(relation);
              return new Target(
                  new TableEntry(catalog.databaseOf(schema), schema, relation),
                  key.targetColumns());
            });
  }

  private static Stream<Key> keys(SystemState state) {
    return state
        .tables()
        .flatMap(
            table ->
                Stream.concat(
                    indexes(table, IndexKind::isConstraint), foreignKeys(table, state.catalog())));
  }

  private static DeclaredView<KeyColumn> indexColumns(String name, Predicate<IndexKind> kinds) {
    DeclaredView<KeyColumn> view =
        sys(
            name,
            state ->
                tablesEverywhere(state)
                    .flatMap(table -> indexes(table, kinds))
                    .flatMap(Key::parts));
    return jdbcNamed(view, "", KeyColumn::table);
  }

  private static SystemView jdbcPrimaryKeys() {
    return indexColumns("jdbc_primary_keys", IndexKind.PRIMARY_KEY::equals)
        .column("COLUMN_NAME", NAME, KeyColumn::name)
        .column("KEY_SEQ", SMALLINT, KeyColumn::position)
        .column("PK_NAME", NAME, part -> part.key().name());
  }

  private static SystemView jdbcForeignKeys() {
    DeclaredView<KeyColumn> view =
        sys(
            "jdbc_foreign_keys",
            state ->
                tablesEverywhere(state)
                    .flatMap(table -> foreignKeys(table, state.catalog()))
                    .flatMap(Key::parts));
    DeclaredView<KeyColumn> withTarget =
        jdbcNamed(view, "PK", part -> part.target().table())
            .column("PKCOLUMN_NAME", NAME, part -> part.target().columns().get(part.index()));
    return jdbcNamed(withTarget, "FK", KeyColumn::table)
        .column("FKCOLUMN_NAME", NAME, KeyColumn::name)
        .column("KEY_SEQ", SMALLINT, KeyColumn::position)
        .column("UPDATE_RULE", SMALLINT, part -> DatabaseMetaData.importedKeyNoAction)
        .column("DELETE_RULE", SMALLINT, part -> DatabaseMetaData.importedKeyNoAction)
        .column("FK_NAME", NAME, part -> part.key().name())
        .nullable("PK_NAME", NAME, part -> part.target().keyName())
        .column("DEFERRABILITY", SMALLINT, part -> DatabaseMetaData.importedKeyNotDeferrable);
  }

  /** Some clients find a table's key by looking for its unique index. */
  private static SystemView jdbcIndexes() {
    return indexColumns("jdbc_indexes", kind -> kind != IndexKind.COLUMNSTORE)
        .column("NON_UNIQUE", BIT, part -> !part.key().requiredIndex().kind().isUnique())
        .nulls(NAME, "INDEX_QUALIFIER")
        .column("INDEX_NAME", NAME, part -> part.key().name())
        .column("TYPE", SMALLINT, part -> DatabaseMetaData.tableIndexOther)
        .column("ORDINAL_POSITION", SMALLINT, KeyColumn::position)
        .column("COLUMN_NAME", NAME, KeyColumn::name)
        .nulls(NAME, "ASC_OR_DESC")
        .nulls(BIGINT, "CARDINALITY", "PAGES")
        .nulls(TEXT, "FILTER_CONDITION");
  }

  private static SystemView tableConstraints() {
    return InformationSchema.named(
            constraint(standard("TABLE_CONSTRAINTS", KeyViews::keys), key -> key), Key::table)
        .column("CONSTRAINT_TYPE", text(11), Key::type)
        .column("IS_DEFERRABLE", text(2), key -> "NO")
        .column("INITIALLY_DEFERRED", text(2), key -> "NO");
  }

  private static SystemView keyColumnUsage() {
    DeclaredView<KeyColumn> view =
        standard("KEY_COLUMN_USAGE", state -> keys(state).flatMap(Key::parts));
    return InformationSchema.named(constraint(view, KeyColumn::key), KeyColumn::table)
        .column("COLUMN_NAME", NAME, KeyColumn::name)
        .column("ORDINAL_POSITION", INT, KeyColumn::position);
  }

  private static SystemView referentialConstraints() {
    DeclaredView<Key> view =
        standard(
            "REFERENTIAL_CONSTRAINTS", state -> keys(state).filter(key -> key.target() != null));
    return constraint(view, key -> key)
        .column(
            "UNIQUE_CONSTRAINT_CATALOG",
            NAME,
            key -> key.requiredTarget().table().database().name())
        .column(
            "UNIQUE_CONSTRAINT_SCHEMA", NAME, key -> key.requiredTarget().table().schema().name())
        .nullable("UNIQUE_CONSTRAINT_NAME", NAME, key -> key.requiredTarget().keyName())
        .column("MATCH_OPTION", text(7), key -> "SIMPLE")
        .column("UPDATE_RULE", text(11), key -> "NO ACTION")
        .column("DELETE_RULE", text(11), key -> "NO ACTION");
  }

  private static <T> DeclaredView<T> constraint(DeclaredView<T> view, Function<T, Key> key) {
    return view.column("CONSTRAINT_CATALOG", NAME, row -> key.apply(row).table().database().name())
        .column("CONSTRAINT_SCHEMA", NAME, row -> key.apply(row).table().schema().name())
        .column("CONSTRAINT_NAME", NAME, row -> key.apply(row).name());
  }

  private static DeclaredView<KeyColumn> jdbcNamed(
      DeclaredView<KeyColumn> view, String prefix, Function<KeyColumn, TableEntry> table) {
    return view.column(prefix + "TABLE_CAT", NAME, part -> table.apply(part).database().name())
        .column(prefix + "TABLE_SCHEM", NAME, part -> table.apply(part).schema().name())
        .column(prefix + "TABLE_NAME", NAME, part -> table.apply(part).relation().name());
  }
}
