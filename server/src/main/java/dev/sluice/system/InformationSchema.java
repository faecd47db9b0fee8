package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.standard;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.SMALLINT;
import static dev.sluice.type.DataType.TINYINT;

import dev.sluice.catalog.View;
import dev.sluice.system.SystemState.TableEntry;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The views of {@code INFORMATION_SCHEMA}, with SQL Server's columns. */
final class InformationSchema {
  private InformationSchema() {}

  static List<SystemView> all() {
    return List.of(schemata(), tables(), columns(), views());
  }

  private static SystemView schemata() {
    return standard("SCHEMATA", state -> state.database().flatMap(state::schemasOf))
        .column("CATALOG_NAME", NAME, schema -> schema.database().name())
        .column("SCHEMA_NAME", NAME, SystemState.SchemaEntry::name)
        .column("SCHEMA_OWNER", NAME, schema -> "dbo")
        .nulls(
            NAME,
            "DEFAULT_CHARACTER_SET_CATALOG",
            "DEFAULT_CHARACTER_SET_SCHEMA",
            "DEFAULT_CHARACTER_SET_NAME");
  }

  private static SystemView tables() {
    return named(standard("TABLES", SystemState::tables), table -> table)
        .column("TABLE_TYPE", text(10), table -> table.isView() ? "VIEW" : "BASE TABLE");
  }

  private static SystemView views() {
    record Entry(TableEntry table, @Nullable String definition) {}
    DeclaredView<Entry> views =
        standard(
            "VIEWS",
            state ->
                state
                    .tables()
                    .filter(TableEntry::isView)
                    .map(
                        table ->
                            new Entry(
                                table,
                                state.definition(
                                    table.relation(), ((View) table.relation()).query()))));
    return named(views, Entry::table)
        .nullable("VIEW_DEFINITION", TEXT, Entry::definition)
        .column("CHECK_OPTION", text(7), table -> "NONE")
        .column("IS_UPDATABLE", text(2), table -> "NO");
  }

  private static SystemView columns() {
    DeclaredView<ColumnEntry<TableEntry>> columns = standard("COLUMNS", SystemState::columns);
    return named(columns, ColumnEntry::table)
        .column("COLUMN_NAME", NAME, entry -> entry.column().name())
        .column("ORDINAL_POSITION", INT, ColumnEntry::position)
        .nullable(
            "COLUMN_DEFAULT",
            TEXT,
            entry -> entry.table().relation().rules().defaultOf(entry.column()).orElse(null))
        .column("IS_NULLABLE", text(3), entry -> entry.column().nullable() ? "YES" : "NO")
        .column("DATA_TYPE", NAME, entry -> entry.facts().name())
        .nullable("CHARACTER_MAXIMUM_LENGTH", INT, entry -> entry.facts().length())
        .nullable(
            "CHARACTER_OCTET_LENGTH",
            INT,
            entry -> entry.facts().isSized() ? entry.facts().storageBytes() : null)
        .nullable(
            "NUMERIC_PRECISION",
            TINYINT,
            entry -> entry.facts().kind().isNumeric() ? entry.facts().precision() : null)
        .nullable("NUMERIC_PRECISION_RADIX", SMALLINT, entry -> entry.facts().radix())
        .nullable(
            "NUMERIC_SCALE",
            INT,
            entry -> entry.facts().isExactNumber() ? entry.column().type().scale() : null)
        .nullable(
            "DATETIME_PRECISION",
            SMALLINT,
            entry -> entry.facts().kind().isTemporal() ? entry.column().type().scale() : null)
        .nulls(NAME, "CHARACTER_SET_CATALOG", "CHARACTER_SET_SCHEMA")
        .nullable(
            "CHARACTER_SET_NAME", NAME, entry -> entry.facts().kind().isText() ? "UNICODE" : null)
        .nulls(NAME, "COLLATION_CATALOG", "COLLATION_SCHEMA")
        .nullable("COLLATION_NAME", NAME, entry -> entry.facts().collation())
        .nulls(NAME, "DOMAIN_CATALOG", "DOMAIN_SCHEMA", "DOMAIN_NAME");
  }

  static <T> DeclaredView<T> named(DeclaredView<T> view, Function<T, TableEntry> table) {
    return view.column("TABLE_CATALOG", NAME, row -> table.apply(row).database().name())
        .column("TABLE_SCHEMA", NAME, row -> table.apply(row).schema().name())
        .column("TABLE_NAME", NAME, row -> table.apply(row).relation().name());
  }
}
