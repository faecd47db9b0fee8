package dev.sluice.database;

import dev.sluice.scan.ColumnVector;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sqlite.SQLiteConnection;

/** SQLite, where a column's declared type is only a hint of what it holds. */
final class SqliteLink extends Link {
  private static final String SCHEMA = "main";

  /** A lone key of a plain table that has no index of its own is the rowid: always an integer. */
  private static final String COLUMNS =
      """
      SELECT c.name, c.type, c."notnull" OR t.wr AND c.pk > 0 AS required, t.strict,
        t.type = 'table' AND c.pk = 1
          AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk') AS is_rowid,
        (SELECT encoding = 'UTF-8' FROM pragma_encoding) AS unicode
      FROM pragma_table_list t, pragma_table_xinfo(t.name) c
      WHERE t.schema = 'main' AND t.name = ? AND c.hidden <> 1 ORDER BY c.cid""";

  /** A key may spell its parent in any case, and may leave out the parent's primary key. */
  private static final String FOREIGN_KEYS =
      """
      SELECT k.id, k."from", t.name, c.name
      FROM pragma_foreign_key_list(?) k, pragma_table_list(k."table") t, pragma_table_info(t.name) c
      WHERE COALESCE(c.name = k."to" COLLATE NOCASE, c.pk = k.seq + 1) ORDER BY k.id, k.seq""";

  private static final Pattern SIZED =
      Pattern.compile("\\(\\s*([1-9]\\d{0,2})\\s*(?:,\\s*(\\d{1,3})\\s*)?\\)");

  SqliteLink(Connection connection) {
    super(connection);
  }

  @Override
  Product product() {
    return Product.SQLITE;
  }

  @Override
  String defaultSchema() {
    return SCHEMA;
  }

  @Override
  List<String> schemas() {
    return List.of(SCHEMA);
  }

  @Override
  List<String> tables(String schema) throws SQLException {
    return select(
        "SELECT name FROM pragma_table_list WHERE schema = ? AND type <> 'shadow' AND name NOT GLOB 'sqlite_*'",
        List.of(schema),
        row -> row.getString(1));
  }

  @Override
  Optional<RemoteTable> find(String schema, String table) throws SQLException {
    List<RemoteColumn> columns =
        schema.equals(SCHEMA) ? select(COLUMNS, List.of(table), SqliteLink::describe) : List.of();
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    // The schema keeps the table apart from any common table expression of its name.
    String name = quote(table, "\"");
    return Optional.of(new RemoteTable(SCHEMA + "." + name, columns, estimateRows(table)));
  }

  /** From ANALYZE if it was run, or else from the span of the rowids, which takes two lookups. */
  private long estimateRows(String table) throws SQLException {
    String listed = "SELECT type = 'table' AND NOT wr FROM pragma_table_list(?)";
    List<Long> counts = List.of();
    if (!select(listed, List.of("sqlite_stat1"), row -> true).isEmpty()) {
      String analyzed =
          "SELECT CAST(stat AS INTEGER) FROM sqlite_stat1 WHERE tbl = ? ORDER BY 1 DESC";
      counts = select(analyzed, List.of(table), row -> row.getLong(1));
    }
    if (counts.isEmpty()
        && select(listed, List.of(table), row -> row.getBoolean(1)).contains(true)) {
      String span = "SELECT (SELECT max(_rowid_) FROM %1$s) - (SELECT min(_rowid_) FROM %1$s) + 1";
      counts = select(span.formatted(quote(table, "\"")), List.of(), row -> row.getLong(1));
    }
    return counts.isEmpty() ? -1 : counts.get(0);
  }

  @Override
  List<String> primaryKey(String schema, String table) throws SQLException {
    return select(
        "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
        List.of(table),
        row -> row.getString(1));
  }

  @Override
  List<KeyPart> foreignKeys(String schema, String table) throws SQLException {
    return select(
        FOREIGN_KEYS,
        List.of(table),
        row ->
            new KeyPart(
                "fk_" + table + "_" + row.getInt(1),
                row.getString(2),
                row.getString(3),
                row.getString(4)));
  }

  @Override
  RemoteRows query(String sql) throws SQLException {
    return JdbcRows.query(connection.createStatement(), sql, (columns, column) -> SqliteLink::read);
  }

  @Override
  void interrupt() throws SQLException {
    connection.unwrap(SQLiteConnection.class).getDatabase().interrupt();
  }

  private static void read(ResultSet result, int column, ColumnVector vector, int row)
      throws SQLException {
    Object value = result.getObject(column);
    // The driver puts this character in the place of bytes that are not UTF-8.
    boolean doubtful = value instanceof String text && text.indexOf('\uFFFD') >= 0;
    ExactValues.set(vector, row, doubtful ? result.getBytes(column) : value);
  }

  private static RemoteColumn describe(ResultSet row) throws SQLException {
    String name = row.getString("name");
    boolean rowid = row.getBoolean("is_rowid");
    boolean nullable = !rowid && !row.getBoolean("required");
    String declared = row.getString("type").toUpperCase(Locale.ROOT);
    boolean enforced = rowid || row.getBoolean("strict");
    ColumnReading reading;
    if (declared.contains("INT")) {
      reading =
          enforced ? ColumnReading.of(DataType.BIGINT) : checked(DataType.BIGINT, "integer", name);
    } else if (Stream.of("CHAR", "CLOB", "TEXT").anyMatch(declared::contains)) {
      reading =
          enforced ? ColumnReading.of(RemoteTypes.TEXT) : checked(RemoteTypes.TEXT, "text", name);
      reading = row.getBoolean("unicode") ? reading : reading.inexact();
    } else {
      reading = ColumnReading.of(convertedType(declared)).inexact();
    }
    return reading.column(name, quote(name, "\""), nullable);
  }

  /** A query has no way to raise an error but by a function, and this one repeats its bad path. */
  private static ColumnReading checked(DataType type, String storageClass, String name) {
    String kind = "typeof(" + quote(name, "\"") + ")";
    String complaint =
        "%s || %s || %s"
            .formatted(
                quote(SourceErrors.SQLITE_MISFIT + name + " holds a value of type ", "'"),
                kind,
                quote(", not " + storageClass, "'"));
    return new ColumnReading(
        type,
        "CASE WHEN %s IN ('%s', 'null') THEN ".formatted(kind, storageClass),
        " ELSE json_extract('0', " + complaint + ") END",
        true);
  }

  private static DataType convertedType(String declared) {
    if (declared.contains("BLOB") || declared.contains("BINARY")) {
      return RemoteTypes.BYTES;
    }
    if (Stream.of("REAL", "FLOA", "DOUB").anyMatch(declared::contains)) {
      return DataType.FLOAT;
    }
    Matcher size = SIZED.matcher(declared);
    return switch (declared.replaceFirst("(?s)[\\s(].*", "")) {
      case "BOOL", "BOOLEAN", "BIT" -> DataType.BIT;
      case "DECIMAL", "NUMERIC", "NUMBER", "NUM", "MONEY" ->
          size.find()
              ? RemoteTypes.decimal(
                  Integer.parseInt(size.group(1)),
                  size.group(2) == null ? 0 : Integer.parseInt(size.group(2)))
              : RemoteTypes.ANY_NUMBER;
      case "DATE" -> DataType.DATE;
      case "TIME" -> DataType.temporal(TypeKind.TIME, RemoteTypes.MICROSECONDS);
      case "DATETIME", "DATETIME2", "TIMESTAMP" ->
          DataType.temporal(TypeKind.DATETIME2, RemoteTypes.MICROSECONDS);
      default -> RemoteTypes.TEXT;
    };
  }
}
