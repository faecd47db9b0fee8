package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * One-line cases from the files under {@code cases/}: an area, a query, and its rows or ERROR with
 * perhaps a SQLSTATE. The expected values are model-derived from Microsoft's documentation, and
 * were not run on SQL Server. The area "collation" runs in a case-blind database.
 */
class ExpressionCasesTest {
  private static final Path CASES = Path.of("src/test/resources/cases");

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
        Files.readAllLines(file).stream()
            .skip(1)
            .map(line -> line.split("\t", -1))
            .forEach(
                fields ->
                    tests.add(
                        dynamicTest(fields[1], () -> check(fields[0], fields[1], fields[2]))));
      }
    }
    return tests;
  }

  private static void check(String area, String sql, String expected) {
    String actual;
    try {
      actual = String.join("; ", Sql.rows(area.equals("collation") ? caseBlind : exact, sql));
    } catch (SQLException e) {
      boolean isOurFault = e.getSQLState().equals("XX000") || e.getSQLState().equals("0A000");
      boolean asExpected =
          expected.equals("ERROR " + e.getSQLState()) || (expected.equals("ERROR") && !isOurFault);
      actual = asExpected ? expected : "ERROR " + e.getSQLState() + " " + e.getMessage();
    }
    assertThat(actual).as(sql).isEqualTo(expected);
  }
}
