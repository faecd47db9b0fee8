package dev.sluice.conformance.differential;

import dev.sluice.conformance.federation.Sources;
import dev.sluice.database.Product;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import dev.sluice.testing.Trino;
import dev.sluice.type.Collation;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A gateway with copies of the awkward tables, each in a schema: one in Parquet, and for each
 * source one with pushdown and one without.
 */
final class Copies implements AutoCloseable {
  static final String LAKE = "lake";

  /** The Parquet files again, on a source that has a cluster. */
  static final String CLUSTER = "cluster_on";

  private static final String DATABASE = "awkward";

  private final TestGateway gateway;
  private final Collation collation;
  private final List<String> schemas = new ArrayList<>();

  private Copies(long seed, Collation collation) throws IOException, SQLException {
    // On tables this small, a query's threads would only wait for each other.
    this.gateway =
        TestGateway.start(
            settings ->
                settings.withLimits(settings.cacheBytes(), new GatewaySettings.EngineLimits(0, 1)));
    this.collation = collation;
    gateway.execute("CREATE DATABASE " + DATABASE + " COLLATE " + collation.name());
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection connection = connect()) {
      create(duckDb, Product.OTHER, seed);
      for (AwkwardTable table : AwkwardTable.values()) {
        Path file = gateway.lake().resolve(table + ".parquet");
        Sql.execute(duckDb, "COPY " + table + " TO " + Sql.literal(file));
      }
      Sql.execute(connection, "CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)");
      declareFiles(connection, LAKE, "PUSHDOWN = ON");
    }
  }

  /** In SQLite, and in servers that {@link #fill} has filled from the same seed. */
  static Copies inDatabases(
      DatabaseServer postgres, DatabaseServer mariaDb, long seed, Collation collation)
      throws IOException, SQLException {
    Copies copies = new Copies(seed, collation);
    Path sqlite = copies.gateway.lake().resolve("awkward.db");
    try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + sqlite)) {
      create(file, Product.SQLITE, seed);
    }
    try (Connection connection = copies.connect()) {
      for (boolean pushdown : List.of(false, true)) {
        String option = "PUSHDOWN = " + (pushdown ? "ON" : "OFF");
        String schema = schema(Product.POSTGRESQL, pushdown);
        Sources.declare(connection, schema, postgres, option);
        copies.declareTables(
            connection, schema, table -> at(Sources.location(postgres, table.toString())));

        schema = schema(Product.MARIADB, pushdown);
        Sources.declare(connection, schema, mariaDb, option);
        copies.declareTables(
            connection, schema, table -> at(Sources.location(mariaDb, table.toString())));

        schema = schema(Product.SQLITE, pushdown);
        declareSource(connection, schema, "sqlite://" + sqlite, option);
        copies.declareTables(connection, schema, table -> at(table.toString()));
      }
    }
    return copies;
  }

  /** Read by the cluster from the files, and held by it as {@link #fill} left them. */
  static Copies inTrino(Trino trino, long seed, Collation collation)
      throws IOException, SQLException {
    Copies copies = new Copies(seed, collation);
    try (Connection connection = copies.connect()) {
      copies.declareFiles(
          connection,
          CLUSTER,
          "RESOURCE_MANAGER_LOCATION = " + Sql.literal(trino.location(Trino.LAKE)));
      for (boolean pushdown : List.of(false, true)) {
        String schema = schema(Product.TRINO, pushdown);
        declareSource(
            connection,
            schema,
            trino.location(Trino.MEMORY),
            "PUSHDOWN = " + (pushdown ? "ON" : "OFF"));
        copies.declareTables(connection, schema, table -> at(DATABASE + "." + table));
      }
    }
    return copies;
  }

  static void fill(Trino trino, long seed) throws SQLException {
    trino.run("CREATE SCHEMA IF NOT EXISTS " + DATABASE);
    try (Connection connection = trino.connect(Trino.MEMORY)) {
      connection.setSchema(DATABASE);
      for (AwkwardTable table : AwkwardTable.values()) {
        Sql.execute(connection, "DROP TABLE IF EXISTS " + table);
      }
      create(connection, Product.TRINO, seed);
    }
  }

  static void fill(DatabaseServer postgres, DatabaseServer mariaDb, long seed) throws SQLException {
    try (Connection connection = postgres.connect()) {
      create(connection, Product.POSTGRESQL, seed);
      Sql.execute(connection, "ANALYZE");
    }
    try (Connection connection = mariaDb.connect()) {
      Sql.execute(connection, "SET sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES'");
      create(connection, Product.MARIADB, seed);
      for (AwkwardTable table : AwkwardTable.values()) {
        Sql.execute(connection, "ANALYZE TABLE " + table);
      }
    }
  }

  static String schema(Product product, boolean pushdown) {
    return product.name().toLowerCase(Locale.ROOT) + (pushdown ? "_on" : "_off");
  }

  /** Parquet's first. */
  List<String> schemas() {
    return schemas;
  }

  static boolean hasPushdown(String schema) {
    return schema.endsWith("_on");
  }

  Collation collation() {
    return collation;
  }

  Connection connect() throws SQLException {
    return gateway.connect(DATABASE);
  }

  @Override
  public void close() throws IOException {
    gateway.close();
  }

  private void declareFiles(Connection connection, String schema, String option)
      throws SQLException {
    declareSource(connection, schema, gateway.lake().toUri().toString(), option);
    declareTables(connection, schema, table -> at(table + ".parquet") + ", FILE_FORMAT = parquet");
  }

  private static void declareSource(
      Connection connection, String name, String location, String option) throws SQLException {
    Sql.execute(
        connection,
        "CREATE EXTERNAL DATA SOURCE %s WITH (LOCATION = %s, %s)"
            .formatted(name, Sql.literal(location), option));
  }

  private static void create(Connection source, Product product, long seed) throws SQLException {
    for (AwkwardTable table : AwkwardTable.values()) {
      Sql.execute(source, table.script(product, seed).toArray(String[]::new));
    }
  }

  private static String at(String location) {
    return "LOCATION = " + Sql.literal(location);
  }

  /** The schema has the name of its data source. */
  private void declareTables(
      Connection connection, String schema, Function<AwkwardTable, String> options)
      throws SQLException {
    schemas.add(schema);
    Sql.execute(connection, "CREATE SCHEMA " + schema);
    for (AwkwardTable table : AwkwardTable.values()) {
      Sql.execute(
          connection,
          "CREATE EXTERNAL TABLE %1$s.%2$s%3$s WITH (DATA_SOURCE = %1$s, %4$s)"
              .formatted(schema, table, AwkwardTable.declaredColumns(), options.apply(table)));
    }
  }
}
