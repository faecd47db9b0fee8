package dev.sluice.database;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.postgresql.PGConnection;

/** PostgreSQL. The connection stays in auto-commit, and the first query begins a transaction. */
final class PostgresLink extends Link {
  static final String SESSION =
      """
      SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'iso_8601';
      SET extra_float_digits = 3; SET bytea_output = 'hex'; SET standard_conforming_strings = on;
      SET transform_null_equals = off; SET default_transaction_read_only = on""";

  /**
   * The recursion follows a domain down to its base type. Text whose collation holds different
   * spellings equal is read through a cast, so that no plan groups by the bare column.
   */
  private static final String COLUMNS =
      """
      WITH RECURSIVE col AS (
        SELECT c.oid, c.relkind, c.reltuples, a.attnum, a.attname, a.attnotnull, a.attcollation,
               a.atttypid AS typid, a.atttypmod AS typmod
        FROM pg_catalog.pg_class c
        JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
        JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        WHERE n.nspname = ? AND c.relname = ? AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
        UNION ALL
        SELECT col.oid, relkind, reltuples, attnum, attname, attnotnull, attcollation, t.typbasetype, t.typtypmod
        FROM col JOIN pg_catalog.pg_type t ON t.oid = col.typid AND t.typtype = 'd')
      SELECT attname, attnotnull, typmod, reltuples,
             CASE WHEN t.typtype = 'e' OR t.typname = 'citext' OR NOT co.collisdeterministic THEN 'name'
                  WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname ELSE '' END AS type,
             relkind IN ('r', 'p') AND has_table_privilege(col.oid, 'SELECT') AS lockable,
             current_setting('server_encoding') = 'UTF8' AS unicode
      FROM col JOIN pg_catalog.pg_type t ON t.oid = col.typid AND t.typtype <> 'd'
      LEFT JOIN pg_catalog.pg_collation co ON co.oid = attcollation AND t.typname IN ('text', 'varchar')
      ORDER BY attnum""";

  /** A length or a precision is stored with this added. */
  private static final int MODIFIER_HEADER = 4;

  private record Described(RemoteColumn column, long rows, boolean lockable) {}

  private final Set<String> tablesToLock = new LinkedHashSet<>();
  private boolean inTransaction;

  PostgresLink(Connection connection) {
    super(connection);
  }

  @Override
  Product product() {
    return Product.POSTGRESQL;
  }

  @Override
  Optional<RemoteTable> find(String schema, String table) throws SQLException {
    List<Described> found = select(COLUMNS, List.of(schema, table), PostgresLink::describe);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    String name = quote(schema, "\"") + "." + quote(table, "\"");
    if (found.get(0).lockable()) {
      tablesToLock.add(name);
    }
    List<RemoteColumn> columns = found.stream().map(Described::column).toList();
    return Optional.of(new RemoteTable(name, columns, found.get(0).rows()));
  }

  @Override
  RemoteRows query(String sql) throws SQLException {
    String begin = "";
    if (!inTransaction) {
      inTransaction = true;
      begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ";
      // A table that is truncated or rewritten after the snapshot is taken would look empty. This
      // is the lock that any SELECT takes, taken before the snapshot.
      if (!tablesToLock.isEmpty()) {
        begin += "LOCK TABLE " + String.join(", ", tablesToLock) + " IN ACCESS SHARE MODE; ";
      }
    }
    execute(connection, begin + "SAVEPOINT before_query");
    try {
      PGConnection postgres = connection.unwrap(PGConnection.class);
      return new CopyRows(postgres.getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT"), this);
    } catch (SQLException e) {
      if (!connection.isClosed()) {
        recover();
      }
      throw e;
    }
  }

  /** After a query that failed or was interrupted, goes on with the same snapshot. */
  void recover() throws SQLException {
    execute(connection, "ROLLBACK TO before_query");
  }

  @Override
  void interrupt() throws SQLException {
    connection.unwrap(PGConnection.class).cancelQuery();
  }

  @Override
  void endTransaction() throws SQLException {
    if (inTransaction) {
      execute(connection, "ROLLBACK");
    }
  }

  private static Described describe(ResultSet row) throws SQLException {
    String name = row.getString("attname");
    ColumnReading reading = reading(row.getString("type"), row.getInt("typmod"));
    if (reading.type().kind().isText() && !row.getBoolean("unicode")) {
      reading = reading.inexact();
    }
    return new Described(
        reading.column(name, quote(name, "\""), !row.getBoolean("attnotnull")),
        (long) row.getDouble("reltuples"),
        row.getBoolean("lockable"));
  }

  private static ColumnReading reading(String type, int modifier) {
    int size = modifier - MODIFIER_HEADER;
    int digits = modifier < 0 ? RemoteTypes.MICROSECONDS : modifier;
    return switch (type) {
      case "bool" -> ColumnReading.cast(DataType.BIT, "integer");
      case "int2" -> ColumnReading.of(DataType.SMALLINT);
      case "int4" -> ColumnReading.of(DataType.INT);
      case "int8" -> ColumnReading.of(DataType.BIGINT);
      case "oid" -> ColumnReading.cast(DataType.BIGINT, "bigint");
      // The precision is in the high half, and the scale is the low eleven bits, signed.
      case "numeric" ->
          ColumnReading.of(
              modifier < 0
                  ? RemoteTypes.ANY_NUMBER
                  : RemoteTypes.decimal(size >> 16, size << 21 >> 21));
      case "money" -> ColumnReading.cast(DataType.decimal(23, 4), "numeric");
      case "float4" -> ColumnReading.of(DataType.REAL).inexact();
      case "float8" -> ColumnReading.of(DataType.FLOAT).inexact();
      case "text", "varchar" -> ColumnReading.of(RemoteTypes.sized(TypeKind.NVARCHAR, size));
      case "bpchar" -> ColumnReading.cast(RemoteTypes.sized(TypeKind.NCHAR, size), "text");
      case "name", "char" -> ColumnReading.cast(RemoteTypes.TEXT, "text");
      case "bytea" -> ColumnReading.of(RemoteTypes.BYTES);
      case "uuid" -> ColumnReading.of(DataType.UNIQUEIDENTIFIER).inexact();
      case "date" -> ColumnReading.of(DataType.DATE);
      case "time" -> ColumnReading.of(DataType.temporal(TypeKind.TIME, digits));
      case "timestamp" -> ColumnReading.of(DataType.temporal(TypeKind.DATETIME2, digits));
      case "timestamptz" ->
          ColumnReading.of(DataType.temporal(TypeKind.DATETIMEOFFSET, digits)).inexact();
      default -> ColumnReading.cast(RemoteTypes.TEXT, "text").inexact();
    };
  }
}
