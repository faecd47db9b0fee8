package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What scripts do to a connection, and what one-line cases cannot show. */
class ScriptTest {
  private static final String DIGITS = "(VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9))";

  /** The numbers below a million. */
  private static final String MILLION =
      "(SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n + 100000 * f.n AS n FROM %1$s a(n), %1$s b(n), %1$s c(n), %1$s d(n), %1$s e(n), %1$s f(n)) AS m"
          .formatted(DIGITS);

  private static final String ENDLESS =
      "BEGIN TRY WHILE 1 = 1 BEGIN TRY PRINT 'on' END TRY BEGIN CATCH END CATCH END TRY BEGIN CATCH SELECT 1 END CATCH";

  private static TestGateway gateway;
  private Connection connection;
  private Statement statement;

  @BeforeAll
  static void start() throws IOException, SQLException {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE TABLE numbers WITH (DISTRIBUTION = ROUND_ROBIN) AS SELECT n FROM "
            + MILLION
            + " ORDER BY n",
        "CREATE TABLE guarded (n int)",
        "CREATE PROCEDURE add_one AS INSERT guarded VALUES (1)",
        "CREATE PROCEDURE greet @name nvarchar(20), @times int = 1 AS SELECT @name, @times");
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = gateway.connect();
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void aLoopOfAMillionStepsSendsFewWarnings() throws SQLException {
    ResultSet result =
        statement.executeQuery(
            "DECLARE @i int = 0, @sum bigint = 0 WHILE @i < 1000000 BEGIN SET @i += 1 SET @sum += @i PRINT @i END SELECT @sum");
    assertThat(Sql.rows(result)).containsExactly("500000500000");
    List<String> messages = new ArrayList<>();
    statement.getWarnings().forEach(warning -> messages.add(warning.getMessage()));
    assertThat(messages)
        .hasSize(901)
        .startsWith("1", "2")
        .endsWith("999100 more messages and warnings are left out.");
  }

  @Test
  void aTimeoutEndsALoopAndIsNotCaught() throws SQLException {
    statement.setQueryTimeout(1);
    assertThat(failure(ENDLESS).getSQLState()).isEqualTo("HYT00");
    assertThat(Sql.rows(connection, "SELECT @@ERROR")).containsExactly("60042");
  }

  @Test
  void aCancelEndsALoopAndIsNotCaught() throws Exception {
    CompletableFuture<SQLException> running =
        CompletableFuture.supplyAsync(() -> failure("CREATE TABLE started (n int) " + ENDLESS));
    while (gateway.rows("SELECT OBJECT_ID('started')").contains("NULL")) {
      assertThat(running).isNotDone();
    }
    statement.cancel();
    assertThat(running.get().getSQLState()).isEqualTo("HY008");
  }

  @Test
  void anEndlessLoopStreamsItsResults() throws SQLException {
    statement.execute(
        "DECLARE @i int = 0 WHILE 1 = 1 BEGIN SET @i += 1 SELECT @i, REPLICATE('x', 8000) END");
    for (int expected = 1; expected <= 20; expected++) {
      assertThat(Sql.rows(statement.getResultSet()).get(0)).startsWith(expected + "|x");
      statement.getMoreResults();
    }
    statement.cancel();
  }

  @Test
  void aLateFailureInsideTryGivesNoShortResult() throws SQLException {
    statement.execute(
        "BEGIN TRY SELECT 1 / (n - 999999) FROM numbers END TRY BEGIN CATCH SELECT ERROR_NUMBER() END CATCH");
    assertThat(Sql.rows(statement.getResultSet())).containsExactly("8134");
    assertThat(statement.getMoreResults()).isFalse();
  }

  @Test
  void aLateFailureOutsideTryEndsTheScript() throws SQLException {
    assertThatThrownBy(
            () ->
                Sql.rows(
                    connection,
                    "SET XACT_ABORT ON BEGIN TRAN SELECT 1 / (n - 999999) FROM numbers CREATE TABLE never (n int)"))
        .hasMessageContaining("zero");
    assertThat(Sql.rows(connection, "SELECT @@ERROR, @@TRANCOUNT, OBJECT_ID('never')"))
        .containsExactly("8134|0|NULL");
  }

  @Test
  void rowsThatTheClientPassesOverAreCounted() throws SQLException {
    statement.execute("SELECT n FROM numbers SELECT @@ROWCOUNT");
    statement.getMoreResults();
    assertThat(Sql.rows(statement.getResultSet())).containsExactly("1000000");
  }

  @Test
  void maxRowsDoesNotLimitAnAssignment() throws SQLException {
    statement.setMaxRows(1);
    assertThat(
            Sql.rows(
                statement.executeQuery(
                    "DECLARE @n int SELECT @n = n FROM numbers WHERE n < 5 ORDER BY n SELECT @n")))
        .containsExactly("4");
  }

  @Test
  void optionsOutlastTheRequestButVariablesDoNot() throws SQLException {
    assertThat(statement.executeUpdate("SET NOCOUNT ON SET DATEFIRST 1 DECLARE @n int = 1"))
        .isZero();
    assertThat(statement.execute("CREATE TABLE quiet (n int) INSERT quiet VALUES (1)")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(Sql.rows(connection, "SELECT @@DATEFIRST, @@ROWCOUNT")).containsExactly("1|1");
    assertThat(failure("SELECT @n").getErrorCode()).isEqualTo(137);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "IF 1 = 1 BEGIN INSERT guarded VALUES (1) END",
        "EXEC add_one",
        "EXEC ('INSERT guarded VALUES (1)')",
        "EXEC sp_executesql N'EXEC add_one'"
      })
  void nestedStatementsObeyTheConnectionsRules(String script) throws SQLException {
    connection.setReadOnly(true);
    assertThat(failure(script).getMessage()).contains("read-only");
    try (Connection stock = connectStock()) {
      assertThatThrownBy(() -> stock.createStatement().execute(script))
          .hasMessageContaining("could apply twice");
    }
    assertThat(gateway.rows("SELECT COUNT(*) FROM guarded")).containsExactly("0");
  }

  @Test
  void aStockClientTakesTheLastQueryOfABlockOrProcedure() throws SQLException {
    try (Connection stock = connectStock()) {
      assertThat(Sql.rows(stock, "SET NOCOUNT ON IF 1 = 1 BEGIN EXEC greet 'Ada' END"))
          .containsExactly("Ada|1");
      assertThat(stock.createStatement().executeUpdate("DECLARE @n int = 1")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{call greet(?, ?)}",
        "EXEC greet ?, @times = ?",
        "DECLARE @name nvarchar(9) = ? IF 1 = 1 SELECT @name, ?"
      })
  void aPreparedStatementPassesItsParameters(String sql) throws SQLException {
    try (PreparedStatement call = connection.prepareStatement(sql)) {
      assertThat(call.getParameterMetaData().getParameterCount()).isEqualTo(2);
      call.setString(1, "O'Hara");
      call.setInt(2, 3);
      assertThat(Sql.rows(call.executeQuery())).containsExactly("O'Hara|3");
    }
  }

  @Test
  void aProcedureSurvivesARestart() throws SQLException {
    connection.close();
    gateway.restart();
    assertThat(gateway.rows("EXEC greet 'again', 2")).containsExactly("again|2");
  }

  @Test
  void secretsOnTheirWayToDynamicSqlAreShownNowhere() throws SQLException {
    Sql.execute(
        connection,
        "CREATE DATABASE vault",
        "USE vault",
        """
        DECLARE @p varchar(40) = 'Hunter-2' + 'x'
        EXEC ('CREATE MASTER KEY ENCRYPTION BY PASSWORD = ''' + @p + '''')
        GO
        CREATE PROC plain AS CREATE DATABASE SCOPED CREDENTIAL a WITH IDENTITY = 'me', SECRET = 'Hunter-3'
        GO
        CREATE PROC built @s varchar(20) = 'Hunter-4' AS
          EXEC ('CREATE DATABASE SCOPED CREDENTIAL b WITH IDENTITY = ''me'', SEC' + 'RET = ''' + @s + '''')
        GO
        EXEC plain
        EXEC built 'Hunter-5'
        """);
    for (String mistake :
        List.of(
            "DECLARE @p varchar(9) = 'Hunter-6' EXEC ('OPEN' + @p",
            "DECLARE @s varchar(99) = 'OPEN MASTER KEY DECRYPTION BY PASSWORD = ''Hunter-7''' EXEC @s",
            "EXEC ('OPEN MASTER KEY DECRYPTION BY PASSWORD = Hunter8')")) {
      assertThat(failure(mistake).getMessage()).doesNotContain("Hunter");
    }
    assertThat(Sql.rows(connection, "SELECT name FROM sys.database_scoped_credentials"))
        .containsExactlyInAnyOrder("a", "b");
    assertThat(
            Sql.rows(
                connection,
                """
                SELECT command FROM sys.dm_pdw_exec_requests
                UNION ALL SELECT definition FROM sys.sql_modules
                UNION ALL SELECT ROUTINE_DEFINITION FROM INFORMATION_SCHEMA.ROUTINES
                """))
        .anyMatch(text -> text.startsWith("CREATE MASTER KEY"))
        .anyMatch(text -> text.contains("PROC plain") && text.contains("'me'"))
        .noneMatch(text -> text.contains("Hunter"));
  }

  @Test
  void quickArithmeticAgreesWithTheEngine() throws SQLException {
    Random random = new Random(5);
    List<String> types = List.of("tinyint", "smallint", "int", "bigint");
    List<String> values =
        List.of(
            "NULL",
            "0",
            "1",
            "-1",
            "7",
            "-7",
            "200",
            "2147483647",
            "-2147483648",
            "9223372036854775807");
    List<String> operators = List.of("+", "-", "*", "/", "%");
    List<String> tests = List.of("=", "<>", "<", "<=", ">", ">=");
    for (int round = 0; round < 60; round++) {
      String declare =
          "DECLARE @a %s = %s, @b %s = %s, @r bigint, @t int = 0 "
              .formatted(
                  pick(random, types),
                  pick(random, values),
                  pick(random, types),
                  pick(random, values));
      String value = "@a " + pick(random, operators) + " @b";
      String test =
          "NOT (@a %s @b %s @b IS NULL)"
              .formatted(pick(random, tests), pick(random, List.of("AND", "OR")));
      assertThat(
              outcome(declare + "SET @r = " + value + " IF " + test + " SET @t = 1 SELECT @r, @t"))
          .as("%s %s %s", declare, value, test)
          .isEqualTo(
              outcome(declare + "SELECT " + value + ", CASE WHEN " + test + " THEN 1 ELSE 0 END"));
    }
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String outcome(String script) {
    try {
      return Sql.rows(connection, script).toString();
    } catch (SQLException e) {
      return "error " + e.getErrorCode();
    }
  }

  private SQLException failure(String script) {
    return catchThrowableOfType(SQLException.class, () -> statement.execute(script));
  }

  private static Connection connectStock() throws SQLException {
    String address = URI.create(gateway.jdbcUrl().substring("jdbc:".length())).getAuthority();
    return DriverManager.getConnection(
        "jdbc:avatica:remote:url=http://" + address + ";serialization=protobuf",
        "admin",
        TestGateway.PASSWORD);
  }
}
