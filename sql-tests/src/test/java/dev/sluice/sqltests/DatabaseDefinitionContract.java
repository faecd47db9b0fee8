package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What defining tables and schemas over a database does, whichever product it is. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DatabaseDefinitionContract {
  TestGateway gateway;
  Connection connection;
  String database;
  private int databases;

  /** Starts the source, with an empty schema. */
  abstract void startSource() throws Exception;

  abstract void stopSource() throws Exception;

  /** Runs statements in the source itself. */
  abstract void inSource(String... statements) throws SQLException;

  /** Creates the data source {@code src} through {@link #connection}. */
  abstract void createDataSource() throws SQLException;

  abstract String schemaLocation();

  @BeforeAll
  void start() throws Exception {
    gateway = TestGateway.start();
    startSource();
    inSource(
        "CREATE TABLE orders (region int NOT NULL, id int NOT NULL, note varchar(20), placed date, PRIMARY KEY (id, region))",
        """
        CREATE TABLE items (item int NOT NULL PRIMARY KEY, order_region int, order_id int,
          CONSTRAINT items_order FOREIGN KEY (order_id, order_region) REFERENCES orders (id, region))
        """,
        "CREATE VIEW notes AS SELECT note FROM orders",
        "INSERT INTO orders VALUES (1, 10, 'first', NULL), (1, 11, 'second', NULL)");
  }

  @AfterAll
  void stop() throws Exception {
    gateway.close();
    stopSource();
  }

  @BeforeEach
  void connect() throws SQLException {
    database = "d" + ++databases;
    gateway.execute("CREATE DATABASE " + database);
    connection = gateway.connect(database);
    createDataSource();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
    gateway.execute("DROP DATABASE " + database);
  }

  @Test
  void columnsMayBeLeftOut() throws SQLException {
    execute(table("o", "orders"));
    assertThat(columns("o")).containsExactly("region|NO", "id|NO", "note|YES", "placed|YES");
    assertThat(rows("SELECT id, note FROM o ORDER BY id")).containsExactly("10|first", "11|second");
  }

  @Test
  void declaredColumnsAreASubsetInAnyOrderAndCase() throws SQLException {
    execute(table("o (NOTE nvarchar(30), Id bigint)", "orders"));
    assertThat(rows("SELECT * FROM o ORDER BY id")).containsExactly("first|10", "second|11");
  }

  @Test
  void aWrongTableIsNotCreated() throws SQLException {
    assertFails(
        table("o (id int, nope int)", "orders"),
        "no column nope",
        "region, id, note, placed",
        "column 34");
    assertFails(table("o (id date)", "orders"), "does not convert to date");
    assertFails(table("o", "absent"), "absent");
    String start = "CREATE EXTERNAL TABLE o WITH (LOCATION = 'x', DATA_SOURCE = src, ";
    execute("CREATE EXTERNAL FILE FORMAT f WITH (FORMAT_TYPE = PARQUET)");
    assertFails(start + "FILE_FORMAT = f)", "FILE_FORMAT is for files");
    assertFails(start + "REJECT_VALUE = 0)", "REJECT_VALUE is for files");
    assertThat(tables()).isEmpty();
  }

  @Test
  void alterChecksTheColumnsAgainAndKeepsTheKindOfSource() throws SQLException {
    execute(
        table("o (note varchar(20))", "orders"),
        "ALTER EXTERNAL TABLE o SET (LOCATION = '%s.notes')".formatted(schemaLocation()),
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'file:///lake')");
    assertFails(
        "ALTER EXTERNAL TABLE o SET (LOCATION = '%s.items')".formatted(schemaLocation()),
        "no column note");
    assertFails("ALTER EXTERNAL TABLE o SET (DATA_SOURCE = lake)", "cannot move");
    assertFails(
        "ALTER EXTERNAL DATA SOURCE src SET LOCATION = 'file:///lake'",
        "external table dbo.o uses it");
    assertThat(rows("SELECT location FROM sys.external_tables"))
        .containsExactly(schemaLocation() + ".notes");
  }

  @Test
  void aSchemaBringsTablesViewsAndKeysThatSurviveARestart() throws SQLException {
    mount();
    connection.close();
    gateway.restart();
    connection = gateway.connect(database);

    assertThat(tables()).containsExactly("items", "notes", "orders");
    assertThat(rows("SELECT name, location FROM sys.external_schemas"))
        .containsExactly("shop|" + schemaLocation());
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(Sql.rows(metadata.getPrimaryKeys(database, "shop", "orders")))
        .containsExactly(
            database + "|shop|orders|id|1|PK_orders", database + "|shop|orders|region|2|PK_orders");
    List<String> imported = Sql.rows(metadata.getImportedKeys(database, "shop", "items"));
    assertThat(imported).hasSize(2).allMatch(row -> row.endsWith("|PK_orders|7"));
    assertThat(imported.get(0))
        .startsWith("%s|shop|orders|id|%1$s|shop|items|order_id|1|".formatted(database));
    assertThat(imported.get(1))
        .startsWith("%s|shop|orders|region|%1$s|shop|items|order_region|2|".formatted(database));
    assertThat(Sql.rows(metadata.getExportedKeys(database, "shop", "orders"))).isEqualTo(imported);
    assertThat(
            Sql.rows(
                metadata.getCrossReference(database, "shop", "orders", database, "shop", "items")))
        .isEqualTo(imported);
    assertThat(Sql.rows(metadata.getIndexInfo(database, "shop", "items", true, true)))
        .singleElement()
        .asString()
        .contains("|PK_items|3|1|item|");
    assertThat(
            rows(
                """
                SELECT t.TABLE_NAME, t.CONSTRAINT_TYPE, k.COLUMN_NAME, r.UNIQUE_CONSTRAINT_NAME
                FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS t
                JOIN INFORMATION_SCHEMA.KEY_COLUMN_USAGE k ON k.CONSTRAINT_NAME = t.CONSTRAINT_NAME
                LEFT JOIN INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS r ON r.CONSTRAINT_NAME = t.CONSTRAINT_NAME
                ORDER BY 1, 2, k.ORDINAL_POSITION
                """))
        .containsExactly(
            "items|FOREIGN KEY|order_id|PK_orders",
            "items|FOREIGN KEY|order_region|PK_orders",
            "items|PRIMARY KEY|item|NULL",
            "orders|PRIMARY KEY|id|NULL",
            "orders|PRIMARY KEY|region|NULL");
    assertThat(rows("SELECT note FROM shop.notes ORDER BY note"))
        .containsExactly("first", "second");
  }

  @Test
  void refreshPicksUpAddedChangedAndDroppedTables() throws SQLException {
    inSource("CREATE TABLE going (a int)", "CREATE TABLE changing (a int, b int)");
    try {
      mount();
      execute(
          "CREATE STATISTICS on_going ON shop.going (a)",
          "CREATE STATISTICS on_a ON shop.changing (a)",
          "CREATE STATISTICS on_b ON shop.changing (b)",
          "CREATE STATISTICS on_orders ON shop.orders (region)");
      String untouched = "SELECT object_id, modify_date FROM sys.tables WHERE name = 'orders'";
      List<String> before = rows(untouched);
      inSource(
          "DROP TABLE going",
          "CREATE TABLE coming (a int)",
          "ALTER TABLE changing DROP COLUMN b",
          "ALTER TABLE changing ADD COLUMN c int");
      assertThat(tables()).contains("going").doesNotContain("coming");

      execute("ALTER EXTERNAL SCHEMA shop REFRESH");
      assertThat(tables()).containsExactly("changing", "coming", "items", "notes", "orders");
      assertThat(columns("changing")).containsExactly("a|YES", "c|YES");
      assertThat(rows(untouched)).isEqualTo(before);
      assertThat(rows("SELECT name, row_count, distinct_count FROM sys.stats ORDER BY name"))
          .containsExactly("on_a|0|0", "on_orders|2|1");
    } finally {
      inSource("DROP TABLE IF EXISTS going", "DROP TABLE IF EXISTS coming", "DROP TABLE changing");
    }
  }

  @Test
  void aSchemaChangesOnlyAsAWhole() throws SQLException {
    mount();
    assertFails("CREATE TABLE shop.mine (a int)", "Schema shop is external");
    assertFails("CREATE VIEW shop.mine AS SELECT 1 AS a", "Schema shop is external");
    assertFails("DROP EXTERNAL TABLE shop.orders", "REFRESH");
    assertFails("DROP SCHEMA shop", "Write EXTERNAL SCHEMA");
    assertFails("DROP EXTERNAL DATA SOURCE src", "external schema shop");
    assertFails(
        "CREATE EXTERNAL SCHEMA other WITH (DATA_SOURCE = src, LOCATION = 'absent')", "absent");

    execute("BEGIN TRAN", "DROP EXTERNAL SCHEMA shop", "ROLLBACK");
    assertThat(tables()).hasSize(3);
    execute("DROP EXTERNAL SCHEMA shop", "DROP EXTERNAL SCHEMA IF EXISTS shop");
    assertThat(tables()).isEmpty();
    mount();
    assertThat(tables()).hasSize(3);
  }

  /** Mounts the source's schema as {@code shop}, and returns the warnings. */
  List<String> mount() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = src, LOCATION = '%s')"
              .formatted(schemaLocation()));
      return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
          .map(SQLWarning::getMessage)
          .toList();
    }
  }

  String table(String nameAndColumns, String remoteName) {
    return "CREATE EXTERNAL TABLE %s WITH (LOCATION = '%s.%s', DATA_SOURCE = src)"
        .formatted(nameAndColumns, schemaLocation(), remoteName);
  }

  List<String> tables() throws SQLException {
    return rows("SELECT name FROM sys.external_tables ORDER BY name");
  }

  void execute(String... scripts) throws SQLException {
    Sql.execute(connection, scripts);
  }

  List<String> rows(String query) throws SQLException {
    return Sql.rows(connection, query);
  }

  void assertFails(String statement, String... messageParts) {
    assertThatThrownBy(() -> execute(statement)).hasMessageContainingAll(messageParts);
  }

  private List<String> columns(String table) throws SQLException {
    return rows(
        "SELECT COLUMN_NAME, IS_NULLABLE FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = '%s' ORDER BY ORDINAL_POSITION"
            .formatted(table));
  }
}
