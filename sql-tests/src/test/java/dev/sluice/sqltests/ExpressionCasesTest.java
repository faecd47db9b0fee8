package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * One-line cases from the files under {@code cases/}: an area, a query, and its rows or ERROR with
 * perhaps a SQLSTATE. The expected values are model-derived from Microsoft's documentation, and
 * were not run on SQL Server. The area "collation" runs in a case-blind database.
 */
class ExpressionCasesTest {
  private static final Path CASES = Path.of("src/test/resources/cases");

  /** The files whose cases run a second time, with their values read from tables. */
  private static final Set<String> ALSO_FROM_TABLES = Set.of("tsql-semantics.tsv", "functions.tsv");

  private static TestGateway gateway;
  private static Connection exact;
  private static Connection caseBlind;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute("CREATE DATABASE blind COLLATE SQL_Latin1_General_CP1_CI_AS");
    exact = gateway.connect();
    caseBlind = gateway.connect("blind");
  }

  @AfterAll
  static void stop() throws Exception {
    exact.close();
    caseBlind.close();
    gateway.close();
  }

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(CASES, "*.tsv")) {
      for (Path file : files) {
        for (String line : Iterables.skip(Files.readAllLines(file), 1)) {
          List<String> fields = Splitter.on('\t').splitToList(line);
          Connection connection = fields.get(0).equals("collation") ? caseBlind : exact;
          String sql = fields.get(1);
          tests.add(dynamicTest(sql, () -> check(connection, sql, fields.get(2))));
          if (ALSO_FROM_TABLES.contains(file.getFileName().toString())) {
            StoredValues stored = new StoredValues(sql, "case" + tests.size());
            tests.add(
                dynamicTest(
                    "From tables: " + sql, () -> checkStored(connection, stored, fields.get(2))));
          }
        }
      }
    }
    return tests;
  }

  @Test
  void theSecondRunReadsTablesInPlaceOfValues() {
    StoredValues stored =
        new StoredValues("SELECT CONVERT(char(3), v + 1, 2) FROM (VALUES (4), (5)) AS t(v)", "x");

    assertThat(stored.query())
        .isEqualTo("SELECT CONVERT(char(3), v + (SELECT c0 FROM x), 2) FROM x_0 AS t");
    assertThat(stored.definitions())
        .containsExactly(
            "CREATE TABLE x_0 AS SELECT * FROM (VALUES (4), (5)) AS t(v)",
            "CREATE TABLE x AS SELECT 1 AS c0");
  }

  private static void checkStored(Connection connection, StoredValues stored, String expected)
      throws SQLException {
    Sql.execute(connection, stored.definitions().toArray(String[]::new));
    check(connection, stored.query(), expected);
  }

  private static void check(Connection connection, String sql, String expected) {
    String actual;
    try {
      actual = String.join("; ", Sql.rows(connection, sql));
    } catch (SQLException e) {
      boolean isOurFault = e.getSQLState().equals("XX000") || e.getSQLState().equals("0A000");
      boolean asExpected =
          expected.equals("ERROR " + e.getSQLState()) || (expected.equals("ERROR") && !isOurFault);
      actual = asExpected ? expected : "ERROR " + e.getSQLState() + " " + e.getMessage();
    }
    assertThat(actual).as(sql).isEqualTo(expected);
  }
}
