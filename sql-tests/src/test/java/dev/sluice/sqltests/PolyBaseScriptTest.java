package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A whole PolyBase script, unchanged, over semicolon-separated blobs with some bad rows. */
class PolyBaseScriptTest {
  private static final String SCRIPT =
      """
      CREATE MASTER KEY;
      CREATE DATABASE SCOPED CREDENTIAL lake_key WITH IDENTITY = 'anything', SECRET = '<account key>';
      CREATE EXTERNAL DATA SOURCE lake WITH (TYPE = HADOOP,
        LOCATION = 'wasbs://raw@acct.blob.core.windows.net', CREDENTIAL = lake_key);
      CREATE EXTERNAL FILE FORMAT semi WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ';'));
      CREATE EXTERNAL TABLE sales_ext (id int, brand varchar(255), amount decimal(10,2))
        WITH (LOCATION = '/Sales', DATA_SOURCE = lake, FILE_FORMAT = semi,
              REJECT_TYPE = percentage, REJECT_VALUE = 90, REJECT_SAMPLE_VALUE = 200);
      SELECT TOP (10) * FROM sales_ext ORDER BY id;
      CREATE TABLE sales (id int, brand varchar(255), amount decimal(10,2));
      INSERT INTO sales SELECT * FROM sales_ext;
      SELECT TOP 50 a.brand, COUNT(*) AS nb FROM sales a INNER JOIN sales_ext b ON a.id = b.id
        GROUP BY a.brand ORDER BY nb DESC;
      """;

  private static final List<String> FIRST_TEN =
      IntStream.rangeClosed(1, 10).mapToObj(id -> id + "|Acme|" + id + ".50").toList();
  private static final List<String> BRANDS = List.of("Acme|150", "Birch, Ltd|100", "Café|50");

  @Test
  void runsAndGivesTheSameRowsAfterARestart() throws Exception {
    try (Azurite azurite = Azurite.start();
        TestGateway gateway = TestGateway.start(azurite)) {
      azurite.upload("raw", "Sales/b.csv", "id;brand;amount\n" + sales("Acme", 1, 150));
      azurite.upload("raw", "Sales/a.csv", sales("Birch, Ltd", 151, 250) + "3.7;Acme;1.00\n");
      azurite.upload("raw", "Sales/2024/c.csv", "0;Acme\n0;Acme;free\n" + sales("Café", 251, 300));
      azurite.upload("raw", "SalesArchive/old.csv", sales("Outside the folder", 1, 5));

      try (Connection connection = gateway.connect();
          Statement statement = connection.createStatement()) {
        assertThat(results(statement, SCRIPT.replace("<account key>", azurite.key())))
            .containsExactly(0, 0, 0, 0, 0, FIRST_TEN, 0, 300, BRANDS);
      }

      gateway.restart();

      try (Connection connection = gateway.connect();
          Statement statement = connection.createStatement()) {
        assertThat(results(statement, "SELECT TOP (10) * FROM sales_ext ORDER BY id"))
            .containsExactly(FIRST_TEN);
        assertThat(results(statement, SCRIPT.substring(SCRIPT.indexOf("SELECT TOP 50"))))
            .containsExactly(BRANDS);
        assertThat(Sql.rows(statement.executeQuery("SELECT SUM(amount) FROM sales_ext")))
            .containsExactly("45300.00");
        assertThat((Throwable) statement.getWarnings())
            .hasMessageFindingMatch("\\b4 rows\\b")
            .hasMessageContaining("reject");
      }
    }
  }

  private static String sales(String brand, int firstId, int lastId) {
    StringBuilder text = new StringBuilder();
    for (int id = firstId; id <= lastId; id++) {
      text.append(id + ";" + brand + ";" + id + ".5\n");
    }
    return text.toString();
  }

  /** For each statement, its rows or its update count. */
  private static List<Object> results(Statement statement, String script) throws SQLException {
    List<Object> results = new ArrayList<>();
    boolean hasRows = statement.execute(script);
    while (hasRows || statement.getUpdateCount() >= 0) {
      results.add(hasRows ? Sql.rows(statement.getResultSet()) : statement.getUpdateCount());
      hasRows = statement.getMoreResults();
    }
    return results;
  }
}
