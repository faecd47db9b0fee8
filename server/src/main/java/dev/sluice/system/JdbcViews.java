package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.SMALLINT;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.TableRules;
import dev.sluice.type.Column;
import dev.sluice.type.TypeKind;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of {@link java.sql.DatabaseMetaData} as views over all databases, which the driver
 * filters and sorts.
 */
final class JdbcViews {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";
  private static final String SYSTEM_VIEW = "SYSTEM VIEW";

  /** The most bytes that a character takes in UTF-8. */
  private static final int CHARACTER_BYTES = 4;

  private record Table(
      String database,
      String schema,
      String name,
      String type,
      List<Column> columns,
      TableRules rules,
      Predicate<Column> shows) {}

  private JdbcViews() {}

  /** These views list all system views, themselves included, so they ask for them late. */
  static List<SystemView> all(Supplier<List<SystemView>> systemViews) {
    Function<SystemState, Stream<Table>> tables =
        state -> databases(state).flatMap(each -> tablesOf(state, each, systemViews.get()));
    return List.of(
        sys("jdbc_catalogs", JdbcViews::databases).column("TABLE_CAT", NAME, Database::name),
        sys("jdbc_schemas", state -> databases(state).flatMap(state::schemasOf))
            .column("TABLE_SCHEM", NAME, SystemState.SchemaEntry::name)
            .column("TABLE_CATALOG", NAME, schema -> schema.database().name()),
        sys("jdbc_table_types", state -> Stream.of(SYSTEM_VIEW, TABLE, VIEW))
            .column("TABLE_TYPE", NAME, type -> type),
        tables(tables),
        columns(tables),
        typeInfo(),
        functions());
  }

  private static Stream<Database> databases(SystemState state) {
    return state.catalog().all(Database.class).stream();
  }

  private static Stream<Table> tablesOf(
      SystemState state, Database database, List<SystemView> systemViews) {
    return Stream.concat(
        state
            .tablesOf(database)
            .map(
                table ->
                    new Table(
                        database.name(),
                        table.schema().name(),
                        table.relation().name(),
                        table.isView() ? VIEW : TABLE,
                        table.relation().columns(),
                        table.relation().rules(),
                        column -> state.sight().seesColumn(table.relation(), column.name()))),
        systemViews.stream()
            .map(
                view ->
                    new Table(
                        database.name(),
                        view.schema(),
                        view.name(),
                        SYSTEM_VIEW,
                        view.columns(),
                        TableRules.NONE,
                        column -> true)));
  }

  private static SystemView tables(Function<SystemState, Stream<Table>> tables) {
    return sys("jdbc_tables", tables)
        .column("TABLE_CAT", NAME, Table::database)
        .column("TABLE_SCHEM", NAME, Table::schema)
        .column("TABLE_NAME", NAME, Table::name)
        .column("TABLE_TYPE", NAME, Table::type)
        .nulls(TEXT, "REMARKS")
        .nulls(NAME, "TYPE_CAT", "TYPE_SCHEM", "TYPE_NAME")
        .nulls(NAME, "SELF_REFERENCING_COL_NAME", "REF_GENERATION");
  }

  private static SystemView columns(Function<SystemState, Stream<Table>> tables) {
    return sys(
            "jdbc_columns",
            state ->
                tables
                    .apply(state)
                    .flatMap(table -> ColumnEntry.of(table, table.columns()))
                    .filter(entry -> entry.table().shows().test(entry.column())))
        .column("TABLE_CAT", NAME, entry -> entry.table().database())
        .column("TABLE_SCHEM", NAME, entry -> entry.table().schema())
        .column("TABLE_NAME", NAME, entry -> entry.table().name())
        .column("COLUMN_NAME", NAME, entry -> entry.column().name())
        .column("DATA_TYPE", INT, entry -> entry.facts().jdbcType())
        .column("TYPE_NAME", NAME, entry -> entry.facts().name())
        .column("COLUMN_SIZE", INT, entry -> entry.facts().jdbcSize())
        .nulls(INT, "BUFFER_LENGTH")
        .nullable("DECIMAL_DIGITS", INT, entry -> decimalDigits(entry.facts()))
        .nullable("NUM_PREC_RADIX", INT, entry -> entry.facts().radix())
        .column(
            "NULLABLE",
            INT,
            entry ->
                entry.column().nullable()
                    ? DatabaseMetaData.columnNullable
                    : DatabaseMetaData.columnNoNulls)
        .nulls(TEXT, "REMARKS")
        .nullable(
            "COLUMN_DEF",
            TEXT,
            entry -> entry.table().rules().defaultOf(entry.column()).orElse(null))
        .nulls(INT, "SQL_DATA_TYPE", "SQL_DATETIME_SUB")
        .nullable("CHAR_OCTET_LENGTH", INT, entry -> octetLength(entry.facts()))
        .column("ORDINAL_POSITION", INT, ColumnEntry::position)
        .column("IS_NULLABLE", NAME, entry -> entry.column().nullable() ? "YES" : "NO")
        .nulls(NAME, "SCOPE_CATALOG", "SCOPE_SCHEMA", "SCOPE_TABLE")
        .nulls(SMALLINT, "SOURCE_DATA_TYPE")
        .column(
            "IS_AUTOINCREMENT",
            NAME,
            entry -> entry.table().rules().isIdentity(entry.column()) ? "YES" : "NO")
        .column("IS_GENERATEDCOLUMN", NAME, entry -> "NO");
  }

  private static @Nullable Integer decimalDigits(TypeFacts facts) {
    return facts.isExactNumber() || facts.kind().isTemporal() ? facts.type().scale() : null;
  }

  private static @Nullable Long octetLength(TypeFacts facts) {
    if (!facts.isSized()) {
      return null;
    }
    long unit = facts.kind().isText() ? CHARACTER_BYTES : 1;
    return Math.min(Integer.MAX_VALUE, unit * facts.type().precision());
  }

  private static SystemView typeInfo() {
    return sys("jdbc_type_info", state -> TypeFacts.widest())
        .column("TYPE_NAME", NAME, TypeFacts::name)
        .column("DATA_TYPE", INT, TypeFacts::jdbcType)
        .column("PRECISION", INT, TypeFacts::jdbcSize)
        .nullable("LITERAL_PREFIX", NAME, JdbcViews::literalPrefix)
        .nullable("LITERAL_SUFFIX", NAME, facts -> isQuoted(facts.kind()) ? "'" : null)
        .nullable("CREATE_PARAMS", NAME, JdbcViews::createParameters)
        .column("NULLABLE", SMALLINT, facts -> DatabaseMetaData.typeNullable)
        .column("CASE_SENSITIVE", BIT, facts -> facts.kind().isText())
        .column(
            "SEARCHABLE",
            SMALLINT,
            facts ->
                facts.kind().isText()
                    ? DatabaseMetaData.typeSearchable
                    : DatabaseMetaData.typePredBasic)
        .column("UNSIGNED_ATTRIBUTE", BIT, facts -> facts.kind() == TypeKind.TINYINT)
        .column("FIXED_PREC_SCALE", BIT, facts -> facts.kind().isMoney())
        .column("AUTO_INCREMENT", BIT, facts -> false)
        .nulls(NAME, "LOCAL_TYPE_NAME")
        .column("MINIMUM_SCALE", SMALLINT, facts -> hasScale(facts) ? 0 : facts.type().scale())
        .column("MAXIMUM_SCALE", SMALLINT, facts -> facts.type().scale())
        .nulls(INT, "SQL_DATA_TYPE", "SQL_DATETIME_SUB")
        .nullable("NUM_PREC_RADIX", INT, TypeFacts::radix);
  }

  private static boolean isQuoted(TypeKind kind) {
    return kind.isText() || kind.isTemporal() || kind == TypeKind.UNIQUEIDENTIFIER;
  }

  private static @Nullable String literalPrefix(TypeFacts facts) {
    if (isQuoted(facts.kind())) {
      return facts.kind().isNational() ? "N'" : "'";
    }
    return facts.kind().isBinary() ? "0x" : null;
  }

  /** Whether a declaration chooses the scale. */
  private static boolean hasScale(TypeFacts facts) {
    return switch (facts.kind()) {
      case DECIMAL, TIME, DATETIME2, DATETIMEOFFSET -> true;
      default -> false;
    };
  }

  private static @Nullable String createParameters(TypeFacts facts) {
    if (hasScale(facts)) {
      return facts.kind() == TypeKind.DECIMAL ? "precision,scale" : "scale";
    }
    return facts.isSized() ? "length" : null;
  }

  private static SystemView functions() {
    return sys("jdbc_functions", state -> state.functions().stream())
        .nulls(NAME, "FUNCTION_CAT", "FUNCTION_SCHEM")
        .column("FUNCTION_NAME", NAME, FunctionSummary::name)
        .column("REMARKS", TEXT, function -> function.category() + ": " + function.description())
        .column("FUNCTION_TYPE", SMALLINT, function -> DatabaseMetaData.functionNoTable)
        .column("SPECIFIC_NAME", NAME, FunctionSummary::name);
  }
}
