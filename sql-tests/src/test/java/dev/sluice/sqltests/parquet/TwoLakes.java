package dev.sluice.sqltests.parquet;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A gateway with the same files on disk and in Azurite, under a source and schema for each. */
final class TwoLakes implements AutoCloseable {
  static final List<String> PLACES = List.of("near", "far");

  final Azurite azurite = Azurite.start();
  final TestGateway gateway;
  final Connection connection;

  TwoLakes(long cacheBytes) throws IOException, SQLException {
    gateway =
        TestGateway.start(
            settings ->
                settings
                    .withEndpoints(Map.of(Azurite.HOST, azurite.endpoint()))
                    .withLimits(cacheBytes, settings.engineLimits()));
    connection = gateway.connect();
    execute("ALTER DATABASE CURRENT SET RESULT_SET_CACHING OFF");
    execute(
        "SET RESULT_SET_CACHING OFF",
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL account WITH IDENTITY = 'account', SECRET = "
            + Sql.literal(azurite.key()),
        "CREATE EXTERNAL DATA SOURCE near WITH (LOCATION = "
            + Sql.literal(gateway.lake().toUri())
            + ")",
        "CREATE EXTERNAL DATA SOURCE far WITH (LOCATION = 'abs://lake@%s', CREDENTIAL = account)"
            .formatted(Azurite.HOST),
        "CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET)",
        "CREATE SCHEMA near",
        "CREATE SCHEMA far");
  }

  /** Where to write a file, whose folder now exists. */
  Path file(String name) throws IOException {
    Path file = gateway.lake().resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }

  /** Writes a query's rows with DuckDB. The options follow its {@code FORMAT parquet}. */
  Path copy(String name, String query, String options) throws IOException, SQLException {
    Path file = file(name);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      Sql.execute(
          duck, "COPY (%s) TO %s (FORMAT parquet%s)".formatted(query, Sql.literal(file), options));
    }
    return file;
  }

  void upload(String folder) {
    azurite.uploadFolder("lake", folder, gateway.lake().resolve(folder));
  }

  /** Defines a table in both schemas. */
  void define(String table, String columns, String location) throws SQLException {
    for (String place : PLACES) {
      execute(
          "CREATE EXTERNAL TABLE %s.[%s] %s WITH (LOCATION = '%s', DATA_SOURCE = %s, FILE_FORMAT = pq)"
              .formatted(place, table, columns, location, place));
    }
  }

  /** Uploads a folder, and defines a table of its name over it. */
  void publish(String folder, String columns) throws SQLException {
    upload(folder);
    define(folder, columns, folder);
  }

  void execute(String... scripts) throws SQLException {
    Sql.execute(connection, scripts);
  }

  List<String> rows(String query) throws SQLException {
    return Sql.rows(connection, query);
  }

  /** What the latest statement that has ended fetched from Azurite. */
  long lastFetched() throws SQLException {
    return Long.parseLong(
        rows("SELECT TOP 1 bytes_fetched FROM sys.dm_pdw_exec_requests WHERE end_time IS NOT NULL"
                + " ORDER BY CAST(SUBSTRING(request_id, 4, 20) AS bigint) DESC")
            .get(0));
  }

  @Override
  public void close() throws IOException, SQLException {
    try (azurite;
        gateway) {
      connection.close();
    }
  }
}
