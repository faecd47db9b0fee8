package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The calls of DBeaver's generic driver, in its order. DBeaver itself is not run. */
class DBeaverReplayTest extends IsolatedDriverFixture {
  private static final String ENDLESS =
      "SELECT SUM(a.n % 7 + b.n % 5 + c.n % 3) FROM numbers a, numbers b, numbers c WHERE a.n + b.n + c.n > 5";

  @Test
  void connects() throws SQLException {
    assertThat(driver().getPropertyInfo(gateway.jdbcUrl(), new Properties()))
        .extracting(property -> property.name)
        .containsExactly("user", "password", "accessToken", "encrypt", "trustedCertificates");
    connection.setClientInfo("ApplicationName", "DBeaver");
    assertThat(connection.getAutoCommit()).isTrue();
    connection.setAutoCommit(true);
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(connection.getCatalog()).isEqualTo("sluice");
    assertThat(connection.getSchema()).isEqualTo("dbo");

    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(metadata.isReadOnly()).isFalse();
    assertThat(metadata.getDatabaseProductName()).isEqualTo("Sluice");
    assertThat(metadata.getDriverName()).startsWith("Sluice");
    assertThat(metadata.getDatabaseProductVersion())
        .isEqualTo(metadata.getDriverVersion())
        .startsWith(metadata.getDatabaseMajorVersion() + "." + metadata.getDatabaseMinorVersion());
    assertThat(
            List.of(
                metadata.getCatalogTerm(), metadata.getSchemaTerm(), metadata.getProcedureTerm()))
        .containsExactly("database", "schema", "procedure");
    assertThat(metadata.supportsTransactions()).isTrue();
    assertThat(metadata.supportsBatchUpdates()).isTrue();
    assertThat(metadata.supportsCatalogsInDataManipulation()).isTrue();
    assertThat(metadata.supportsSchemasInDataManipulation()).isTrue();
    assertThat(metadata.storesMixedCaseIdentifiers()).isTrue();
    assertThat(metadata.storesUpperCaseIdentifiers()).isFalse();
    assertThat(metadata.getIdentifierQuoteString()).isEqualTo("\"");
    assertThat(metadata.getSearchStringEscape()).isEqualTo("\\");
    assertThat(metadata.getSQLKeywords().split(",")).contains("TOP");
    assertThat(metadata.getNumericFunctions().split(",")).contains("ABS");
    assertThat(metadata.getStringFunctions().split(",")).contains("UCASE");
    assertThat(metadata.getSystemFunctions().split(",")).contains("IFNULL");
    assertThat(metadata.getTimeDateFunctions().split(",")).contains("NOW");
    assertThat(columns(metadata.getTypeInfo(), "TYPE_NAME", "DATA_TYPE"))
        .contains("int|" + Types.INTEGER, "datetime2|" + Types.TIMESTAMP);
    assertThat(columns(metadata.getCatalogs(), "TABLE_CAT")).contains("sluice");
    assertThat(connection.isValid(5)).isTrue();
  }

  @Test
  void browses() throws SQLException {
    gateway.execute("CREATE DATABASE archive", "USE archive; CREATE TABLE old_sales (id int)");
    gateway.execute("USE archive; CREATE TABLE [oldXsales] (id int); CREATE TABLE [a[b] (id int)");
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(columns(metadata.getSchemas("sluice", "%"), "TABLE_CATALOG", "TABLE_SCHEM"))
        .contains("sluice|dbo", "sluice|sys");
    assertThat(columns(metadata.getTableTypes(), "TABLE_TYPE")).contains("TABLE", "VIEW");
    assertThat(columns(metadata.getTables("sluice", "dbo", "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly(
            "digits|TABLE", "numbers|TABLE", "regions|TABLE", "sales|TABLE", "big_sales|VIEW");
    assertThat(columns(metadata.getTables(null, null, "old_sales", null), "TABLE_NAME"))
        .containsExactlyInAnyOrder("old_sales", "oldXsales");
    assertThat(columns(metadata.getTables(null, null, "old\\_sales", null), "TABLE_NAME"))
        .containsExactly("old_sales");
    assertThat(columns(metadata.getTables("archive", "dbo", "a[b", null), "TABLE_NAME"))
        .containsExactly("a[b");
    assertThat(
            columns(
                metadata.getColumns("sluice", "dbo", "sales", "%"),
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "IS_NULLABLE"))
        .containsExactly(
            "1|id|int|10|NO",
            "2|region|int|10|YES",
            "3|brand|nvarchar|20|YES",
            "4|amount|decimal|9|YES",
            "5|sold|date|10|YES");
    for (ResultSet none :
        List.of(
            metadata.getPrimaryKeys("sluice", "dbo", "sales"),
            metadata.getImportedKeys("sluice", "dbo", "sales"),
            metadata.getExportedKeys("sluice", "dbo", "sales"),
            metadata.getIndexInfo("sluice", "dbo", "sales", false, true),
            metadata.getProcedures("sluice", "dbo", "%"),
            metadata.getProcedureColumns("sluice", "dbo", "%", "%"),
            metadata.getFunctions("sluice", "dbo", "%"),
            metadata.getFunctionColumns("sluice", "dbo", "%", "%"))) {
      assertThat(none.next()).isFalse();
    }
    connection.setCatalog("archive");
    connection.setSchema("dbo");
    assertThat(rows("SELECT COUNT(*) FROM old_sales")).containsExactly("0");
    assertState("42S02", () -> connection.setSchema("missing"));
  }

  @Test
  void viewsData() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(200);
      statement.setFetchSize(200);
      assertThat(statement.execute("SELECT x.* FROM sluice.dbo.\"regions\" x")).isTrue();
      ResultSet result = statement.getResultSet();
      ResultSetMetaData columns = result.getMetaData();
      assertThat(
              List.of(
                  columns.getCatalogName(2),
                  columns.getSchemaName(2),
                  columns.getTableName(2),
                  columns.getColumnName(2),
                  columns.getColumnTypeName(2)))
          .containsExactly("sluice", "dbo", "regions", "name", "varchar");
      result.next();
      assertThat(List.of(result.getObject(1), result.getObject(2))).containsExactly(1, "North");
      assertThat((Object) statement.getWarnings()).isNull();
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }
    assertThat(rows("SELECT COUNT(*) FROM sluice.dbo.regions x")).containsExactly("2");
  }

  @Test
  void pagesThroughAHugeResult() throws SQLException {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
      statement.setMaxRows(400);
      ResultSet result = statement.executeQuery("SELECT * FROM numbers a, numbers b, numbers c");
      assertThat(result.getType()).isEqualTo(ResultSet.TYPE_FORWARD_ONLY);
      assertThatThrownBy(() -> result.absolute(200)).isInstanceOf(SQLException.class);
      assertThat(Sql.rows(result)).hasSize(400);
    }
  }

  @Test
  void cancels() throws Exception {
    try (Statement statement = connection.createStatement()) {
      FutureTask<Boolean> query = startEndlessQuery(statement);
      statement.cancel();
      assertState("HY008", () -> rethrow(query));
      assertThat(connection.isValid(5)).isTrue();
      assertThat(Sql.rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
    }
    awaitEndlessQueries(0);
  }

  @Test
  void closesTheConnectionUnderAQuery() throws Exception {
    FutureTask<Boolean> query = startEndlessQuery(connection.createStatement());
    connection.close();
    assertThatThrownBy(query::get).hasCauseInstanceOf(SQLException.class);
    awaitEndlessQueries(0);
  }

  @Test
  void aSourceThatFailsIsNotALostConnection() throws Exception {
    Path file = gateway.lake().resolve("regions.csv");
    Path aside = Files.move(file, file.resolveSibling("aside"));
    try {
      assertThat(
              columns(
                  connection.getMetaData().getColumns(null, null, "regions", null), "COLUMN_NAME"))
          .containsExactly("id", "name");
      assertState("HV00Q", () -> rows("SELECT * FROM regions"));
      assertThat(connection.isValid(5)).isTrue();
    } finally {
      Files.move(aside, file);
    }
  }

  private FutureTask<Boolean> startEndlessQuery(Statement statement) throws Exception {
    FutureTask<Boolean> query = new FutureTask<>(() -> statement.execute(ENDLESS));
    new Thread(query).start();
    awaitEndlessQueries(1);
    return query;
  }

  private void awaitEndlessQueries(int count) throws Exception {
    String running =
        "SELECT 1 FROM sys.dm_pdw_exec_requests WHERE status = 'Running' AND command LIKE 'SELECT SUM%'";
    while (gateway.rows(running).size() != count) {
      Thread.sleep(10);
    }
  }

  private static void rethrow(FutureTask<Boolean> query) throws Throwable {
    try {
      query.get();
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }
}
