package dev.sluice.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.scan.RejectedRow;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import dev.sluice.wire.Status;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SystemViewsTest {
  private static final Instant NOW = Instant.parse("2024-02-29T23:59:59.123456Z");
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneId.of("Asia/Tokyo"));
  private static final Map<TypeKind, Class<?>> CLASSES =
      Map.of(
          TypeKind.NVARCHAR, String.class,
          TypeKind.BIT, Boolean.class,
          TypeKind.TINYINT, Short.class,
          TypeKind.SMALLINT, Short.class,
          TypeKind.INT, Integer.class,
          TypeKind.BIGINT, Long.class,
          TypeKind.FLOAT, Double.class,
          TypeKind.DATETIME, LocalDateTime.class,
          TypeKind.UNIQUEIDENTIFIER, UUID.class);
  private static final List<Column> COLUMNS =
      List.of(
          new Column("amount", DataType.decimal(10, 2), false),
          new Column("brand", DataType.nvarchar(50).withCollation(Collation.EXACT), true),
          new Column("notes", DataType.varchar(DataType.MAX).withCollation(Collation.EXACT), true),
          new Column("seen", DataType.temporal(TypeKind.DATETIME2, 3), true),
          new Column("guid", DataType.UNIQUEIDENTIFIER, true));
  private static final Ciphertext SECRET = new Ciphertext("c2VjcmV0");
  private static final Catalog CATALOG =
      new Catalog(
          List.of(
              new Database(header(1, 0, "shop"), Collation.EXACT, Map.of()),
              new Schema(header(2, 1, "dbo")),
              new MasterKey(header(3, 1, MasterKey.NAME), new UUID(1, 2), SECRET, List.of()),
              new Credential(header(4, 1, "lake_key"), 3, "me", SECRET),
              new DataSource(
                  header(5, 1, "lake"),
                  "file:///lake",
                  DataSource.Type.HADOOP,
                  4,
                  true,
                  new DataSource.ConnectionOptions(3, SECRET),
                  Map.of()),
              new FileFormat(
                  header(6, 1, "pipe"),
                  FileFormat.Type.DELIMITEDTEXT,
                  FileFormat.Codec.GZIP,
                  Map.of("FIRST_ROW", "2")),
              new ExternalTable(
                  header(7, 2, "sales_ext"),
                  COLUMNS,
                  5,
                  "/Sales",
                  6,
                  new ExternalTable.Rejects(ExternalTable.RejectType.PERCENTAGE, 90, 200),
                  Map.of()),
              new View(header(8, 2, "v"), COLUMNS.subList(0, 1), "SELECT 1", List.of("")),
              new Database(header(9, 0, "other"), Collation.EXACT, Map.of()),
              new Schema(header(10, 9, "dbo")),
              new LocalTable(header(11, 10, "elsewhere"), COLUMNS, Map.of())));

  private final RequestLog requests =
      new RequestLog(
          CLOCK,
          Optional.empty(),
          new RequestObserver() {
            @Override
            public void began(RequestRecord request) {}

            @Override
            public void ended(RequestRecord.Snapshot ending) {}
          });
  private final SystemState state =
      new SystemState(
          Guard.ofSystem(CATALOG, CATALOG).sight(),
          1,
          requests,
          List::of,
          List.of(new FunctionSummary("LEN", "text", "Length.")),
          new NoViews());

  private static final class NoViews implements ViewReports {
    @Override
    public Status status(View view) {
      throw new AssertionError("The sample has no materialized view");
    }

    @Override
    public List<Proposal> proposals(int databaseId) {
      return List.of();
    }
  }

  private static Header header(int id, int parentId, String name) {
    return new Header(id, parentId, name, NOW, NOW);
  }

  private static List<String> names(SystemView view) {
    return view.columns().stream().map(Column::name).toList();
  }

  /** Each row as its chosen values, joined by blanks. */
  private List<String> select(String columns, String schema, String name) {
    SystemView view = SystemViews.find(schema, name).orElseThrow();
    return view.rows(state).stream()
        .map(
            row ->
                Stream.of(columns.split(" "))
                    .map(column -> String.valueOf(row.get(names(view).indexOf(column))))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void everyValueFitsItsColumnAndNoneIsASecret() {
    requests.begin("SID1", "admin", 1, "SELECT 1").failed(ErrorCode.SYNTAX);
    for (SystemView view : SystemViews.all()) {
      assertThat(names(view)).doesNotHaveDuplicates();
      List<Column> columns = view.columns();
      for (List<@Nullable Object> row : view.rows(state)) {
        assertThat(row).hasSameSizeAs(columns).doesNotContain(SECRET.base64());
        for (int i = 0; i < row.size(); i++) {
          Column column = columns.get(i);
          if (row.get(i) != null || !column.nullable()) {
            assertThat(row.get(i))
                .as(view.name() + "." + column.name())
                .isInstanceOf(CLASSES.get(column.type().kind()));
          }
        }
      }
    }
  }

  @Test
  void externalObjectsAreListedWithTheirOptions() {
    assertThat(
            select(
                "name data_source_id file_format_id reject_type reject_value reject_sample_value create_date",
                "SYS",
                "EXTERNAL_TABLES"))
        .containsExactly("sales_ext 5 6 PERCENTAGE 90.0 200 2024-02-29T23:59:59.123");
    assertThat(select("name type_desc credential_id pushdown", "sys", "external_data_sources"))
        .containsExactly("lake HADOOP 4 ON");
    assertThat(
            select("field_terminator first_row data_compression", "sys", "external_file_formats"))
        .containsExactly("| 2 org.apache.hadoop.io.compress.GzipCodec");
    assertThat(select("name is_external", "sys", "tables")).containsExactly("sales_ext true");
  }

  @Test
  void columnsAreMeasuredAsSqlServerAndJdbcDo() {
    assertThat(select("name system_type_id max_length precision scale", "sys", "columns"))
        .startsWith(
            "amount 106 9 10 2",
            "brand 231 100 0 0",
            "notes 167 -1 0 0",
            "seen 42 7 23 3",
            "guid 36 16 0 0");
    assertThat(
            select(
                "DATA_TYPE CHARACTER_MAXIMUM_LENGTH NUMERIC_SCALE IS_NULLABLE",
                "information_schema",
                "columns"))
        .startsWith("decimal null 2 NO", "nvarchar 50 null YES", "varchar -1 null YES");
    assertThat(select("DATA_TYPE COLUMN_SIZE DECIMAL_DIGITS", "sys", "jdbc_columns"))
        .startsWith("3 10 2", "12 50 null", "12 2147483647 null", "93 23 3", "1 36 null");
  }

  @Test
  void onlyJdbcViewsSpanDatabases() {
    assertThat(select("TABLE_NAME TABLE_TYPE", "INFORMATION_SCHEMA", "TABLES"))
        .containsExactly("sales_ext BASE TABLE", "v VIEW");
    assertThat(select("TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE", "sys", "jdbc_tables"))
        .contains(
            "shop dbo sales_ext TABLE",
            "shop dbo v VIEW",
            "other dbo elsewhere TABLE",
            "other sys jdbc_tables SYSTEM VIEW");
  }

  /** Leaves out indexes and functions, where the other driver departs from the standard. */
  @Test
  void jdbcViewsHaveTheColumnsThatAnotherDriverReports() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      DatabaseMetaData other = connection.getMetaData();
      Map<String, ResultSet> results =
          Map.of(
              "catalogs", other.getCatalogs(),
              "schemas", other.getSchemas(),
              "table_types", other.getTableTypes(),
              "tables", other.getTables(null, null, null, null),
              "columns", other.getColumns(null, null, null, null),
              "type_info", other.getTypeInfo(),
              "primary_keys", other.getPrimaryKeys(null, null, "t"),
              "foreign_keys", other.getImportedKeys(null, null, "t"));
      for (Map.Entry<String, ResultSet> result : results.entrySet()) {
        List<String> expected = new ArrayList<>();
        for (int i = 1; i <= result.getValue().getMetaData().getColumnCount(); i++) {
          expected.add(result.getValue().getMetaData().getColumnLabel(i));
        }
        assertThat(names(SystemViews.find("sys", "jdbc_" + result.getKey()).orElseThrow()))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void theFirstEndingOfARequestWins() {
    RequestRecord request = requests.begin("SID1", "admin", 1, "SELECT 1");
    request.label("nightly");
    request.addBytesFetched(5);
    request.addBytesFetched(7);
    RejectedRow rejected = new RejectedRow("t", "f", 1, null, null, "bad", "");
    request.reject(rejected);
    request.reject(rejected);
    String columns = "request_id status error_id label bytes_fetched rejected_rows engine";
    assertThat(select(columns, "sys", "dm_pdw_exec_requests"))
        .containsExactly("QID1 Running null nightly 12 2 local");
    request.failed(ErrorCode.DIVISION_BY_ZERO);
    request.cancelled();
    assertThat(select(columns, "sys", "dm_pdw_exec_requests"))
        .containsExactly("QID1 Failed 8134 nightly 12 2 local");
  }

  @Test
  void theHistoryIsBoundedAndKeepsWhatStillRuns() {
    RequestRecord running = requests.begin("SID1", "admin", 1, "x".repeat(3999) + "😀");
    for (int i = 0; i < RequestLog.CAPACITY + 1; i++) {
      requests.begin("SID2", "admin", 1, "SELECT 1").completed();
    }
    assertThat(select("request_id", "sys", "dm_pdw_exec_requests"))
        .hasSize(RequestLog.CAPACITY)
        .startsWith("QID1", "QID4");
    assertThat(running.command()).isEqualTo("x".repeat(3999));
  }
}
