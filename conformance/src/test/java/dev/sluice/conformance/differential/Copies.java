package dev.sluice.conformance.differential;

import dev.sluice.conformance.federation.Sources;
import dev.sluice.database.Product;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import dev.sluice.type.Collation;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A gateway with seven copies of the awkward tables, each in a schema: one in Parquet, and for each
 * database one with pushdown and one without.
 */
final class Copies implements AutoCloseable {
  static final String LAKE = "lake";
  static final List<Product> PRODUCTS =
      List.of(Product.POSTGRESQL, Product.MARIADB, Product.SQLITE);

  private static final String DATABASE = "awkward";

  private final TestGateway gateway;
  private final Collation collation;

  /** Over servers that {@link #fill} has filled from the same seed. */
  Copies(DatabaseServer postgres, DatabaseServer mariaDb, long seed, Collation collation)
      throws IOException, SQLException {
    // On tables this small, a query's threads would only wait for each other.
    this.gateway =
        TestGateway.start(
            settings ->
                settings.withLimits(settings.cacheBytes(), new GatewaySettings.EngineLimits(0, 1)));
    this.collation = collation;
    gateway.execute("CREATE DATABASE " + DATABASE + " COLLATE " + collation.name());
    Path sqlite = gateway.lake().resolve("awkward.db");
    try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + sqlite)) {
      create(file, Product.SQLITE, seed);
    }
    try (Connection connection = connect()) {
      declareLake(connection, seed);
      for (boolean pushdown : List.of(true, false)) {
        String option = "PUSHDOWN = " + (pushdown ? "ON" : "OFF");
        String schema = schema(Product.POSTGRESQL, pushdown);
        Sources.declare(connection, schema, postgres, option);
        declareTables(
            connection, schema, table -> at(Sources.location(postgres, table.toString())));

        schema = schema(Product.MARIADB, pushdown);
        Sources.declare(connection, schema, mariaDb, option);
        declareTables(connection, schema, table -> at(Sources.location(mariaDb, table.toString())));

        schema = schema(Product.SQLITE, pushdown);
        Sql.execute(
            connection,
            "CREATE EXTERNAL DATA SOURCE %s WITH (LOCATION = %s, %s)"
                .formatted(schema, Sql.literal("sqlite://" + sqlite), option));
        declareTables(connection, schema, table -> at(table.toString()));
      }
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
  static List<String> schemas() {
    Stream<String> remote =
        PRODUCTS.stream().flatMap(each -> Stream.of(schema(each, false), schema(each, true)));
    return Stream.concat(Stream.of(LAKE), remote).toList();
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

  private void declareLake(Connection connection, long seed) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      create(duckDb, Product.OTHER, seed);
      for (AwkwardTable table : AwkwardTable.values()) {
        Path file = gateway.lake().resolve(table + ".parquet");
        Sql.execute(duckDb, "COPY " + table + " TO " + Sql.literal(file));
      }
    }
    Sql.execute(
        connection,
        "CREATE EXTERNAL DATA SOURCE %s WITH (LOCATION = %s)"
            .formatted(LAKE, Sql.literal(gateway.lake().toUri())),
        "CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)");
    declareTables(connection, LAKE, table -> at(table + ".parquet") + ", FILE_FORMAT = parquet");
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
  private static void declareTables(
      Connection connection, String schema, Function<AwkwardTable, String> options)
      throws SQLException {
    Sql.execute(connection, "CREATE SCHEMA " + schema);
    for (AwkwardTable table : AwkwardTable.values()) {
      Sql.execute(
          connection,
          "CREATE EXTERNAL TABLE %1$s.%2$s%3$s WITH (DATA_SOURCE = %1$s, %4$s)"
              .formatted(schema, table, AwkwardTable.declaredColumns(), options.apply(table)));
    }
  }
}
