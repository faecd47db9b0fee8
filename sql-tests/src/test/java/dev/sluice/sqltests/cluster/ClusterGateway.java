package dev.sluice.sqltests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A gateway whose data source {@code lake} has a cluster, and which caches no results. */
final class ClusterGateway implements AutoCloseable {
  static final String FORCE = "FORCE EXTERNALPUSHDOWN";
  static final String DISABLE = "DISABLE EXTERNALPUSHDOWN";

  private static final int MOST_POLLS = 1200;

  final TestGateway gateway;

  /** What a query gave, and how it ran. */
  record Run(List<String> rows, String engine, long sourceRows, List<String> warnings) {}

  ClusterGateway(String cluster) throws IOException, SQLException {
    this(cluster, UnaryOperator.identity());
  }

  ClusterGateway(String cluster, UnaryOperator<GatewaySettings> settings)
      throws IOException, SQLException {
    gateway = TestGateway.start(settings);
    gateway.execute(
        "ALTER DATABASE CURRENT SET RESULT_SET_CACHING OFF",
        "CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)",
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = %s, RESOURCE_MANAGER_LOCATION = %s)"
            .formatted(Sql.literal(gateway.lake().toUri()), Sql.literal(cluster)));
  }

  /** The query and the options are DuckDB's. */
  Path write(String path, String query, String... options) throws IOException, SQLException {
    return ParquetFixture.write(gateway.lake().resolve(path), query, options);
  }

  /** The name may be followed by a list of columns. */
  void declare(String table, String location) throws SQLException {
    gateway.execute(
        "CREATE EXTERNAL TABLE %s WITH (LOCATION = %s, DATA_SOURCE = lake, FILE_FORMAT = parquet)"
            .formatted(table, Sql.literal(location)));
  }

  /** The table {@code numbers}, whose column n counts from 0, and k is its last digit. */
  Path declareNumbers(int count) throws IOException, SQLException {
    Path file =
        write(
            "numbers/a.parquet", "SELECT n::int n, (n % 10)::int k FROM range(" + count + ") r(n)");
    declare("numbers", "numbers/");
    return file;
  }

  void setOnSource(String option, String value) throws SQLException {
    gateway.execute("ALTER EXTERNAL DATA SOURCE lake SET " + option + " = " + Sql.literal(value));
  }

  Run run(String query, String... hints) throws SQLException {
    try (Connection connection = gateway.connect()) {
      return run(connection, query, hints);
    }
  }

  static Run run(Connection connection, String query, String... hints) throws SQLException {
    String label = "LABEL = " + Sql.literal(UUID.randomUUID());
    List<String> options = Stream.concat(Stream.of(hints), Stream.of(label)).toList();
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(query + " OPTION (" + String.join(", ", options) + ")")) {
      List<String> rows = Sql.rows(result);
      List<String> warnings =
          Stream.iterate(
                  statement.getWarnings(), each -> each != null, each -> each.getNextWarning())
              .map(Throwable::getMessage)
              .toList();
      String[] request =
          Sql.rows(
                  connection,
                  "SELECT engine, source_rows FROM sys.dm_pdw_exec_requests WHERE " + label)
              .get(0)
              .split("\\|", 2);
      return new Run(rows, request[0], Long.parseLong(request[1]), warnings);
    }
  }

  /**
   * Checks that the cluster answered with no more rows than the result has, as the gateway does.
   */
  List<String> inCluster(String query) throws SQLException {
    List<String> expected = run(query, DISABLE).rows();
    assertThat(run(query, FORCE))
        .as(query.replace("%", "%%"))
        .isEqualTo(new Run(expected, "trino", expected.size(), List.of()));
    return expected;
  }

  String explain(String query, String hint) throws SQLException {
    return String.join("\n", gateway.rows("EXPLAIN " + query + " OPTION (" + hint + ")"));
  }

  static void await(Callable<Boolean> condition) throws Exception {
    for (int poll = 0; !condition.call(); poll++) {
      assertThat(poll).as("polls").isLessThan(MOST_POLLS);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
  }

  @Override
  public void close() throws IOException {
    gateway.close();
  }
}
