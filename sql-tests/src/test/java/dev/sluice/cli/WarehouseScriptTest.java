package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a warehouse load twice, in each of the two ways that a script is sent. */
class WarehouseScriptTest {
  /** The third extract has a customer without a name, so none of it may be loaded. */
  private static final String CUSTOMERS =
      """
      extracted,code,name,city
      2024-01-01,a1,Ada,Leeds
      2024-01-01,B2,Bo,York
      2024-02-01,A1,Ada,Bath
      2024-02-01,B2,Bo Lind,YORK
      2024-03-01,B2,Bo Lind,Hull
      2024-03-01,C3,,Ely
      2024-04-01,D4,Dee,Ely
      """;

  private static final String ORDERS =
      """
      ordered,code,amount
      2024-01-15,A1,10.00
      2024-02-01,a1,2.50
      2024-03-20,A1,4.00
      2024-01-02,B2,7.25
      2024-03-05,B2,1.00
      2024-04-02,D4,3.00
      """;

  private static final List<String> LOG =
      List.of(
          "2024-01-01|2 added",
          "2024-02-01|1 added",
          "2024-03-01|error 515 in load_customers",
          "2024-04-01|1 added");

  private static final List<String> TOTALS =
      List.of(
          "A1|Ada|Leeds|2024-01-01|0|10.00",
          "A1|Ada|Bath|2024-02-01|1|6.50",
          "B2|Bo Lind|York|2024-01-01|1|8.25",
          "D4|Dee|Ely|2024-04-01|1|3.00");

  private TestGateway gateway;
  private String script;

  @BeforeEach
  void start() throws IOException {
    gateway = TestGateway.start();
    Files.writeString(gateway.lake().resolve("customers.csv"), CUSTOMERS);
    Files.writeString(gateway.lake().resolve("orders.csv"), ORDERS);
    try (InputStream file = getClass().getResourceAsStream("/warehouse/load.sql")) {
      script =
          new String(file.readAllBytes(), UTF_8)
              .replace("$(lake)", gateway.lake().toUri().toString());
    }
  }

  @AfterEach
  void stop() throws IOException {
    gateway.close();
  }

  @Test
  void inOneExecute() throws SQLException {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement()) {
      for (int run = 0; run < 2; run++) {
        assertThat(statement.execute(script)).isTrue();
        assertThat(Sql.rows(statement.getResultSet())).isEqualTo(LOG);
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(Sql.rows(statement.getResultSet())).isEqualTo(TOTALS);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getWarnings().getMessage()).isEqualTo("Skipped 2024-03-01");
      }
    }
  }

  @Test
  void fromAFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("load.sql"), script);
    for (int run = 0; run < 2; run++) {
      StringWriter out = new StringWriter();
      StringWriter err = new StringWriter();
      Surroundings surroundings =
          new Surroundings(
              Map.of("SLUICE_PASSWORD", TestGateway.PASSWORD)::get,
              InputStream.nullInputStream(),
              out,
              new PrintWriter(err, true),
              stream -> false);
      int status =
          Main.run(
              surroundings,
              "sql",
              "--url",
              gateway.jdbcUrl(),
              "--format",
              "csv",
              "-f",
              file.toString());
      assertThat(err.toString().lines()).containsExactly("Skipped 2024-03-01");
      assertThat(status).isZero();
      assertThat(out.toString())
          .isEqualTo(
              csv("extracted,outcome", LOG)
                  + "\n"
                  + csv("code,name,city,valid_from,is_current,amount", TOTALS));
    }
  }

  private static String csv(String header, List<String> rows) {
    return header + "\n" + String.join("\n", rows).replace('|', ',') + "\n";
  }
}
