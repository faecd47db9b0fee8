package dev.sluice.conformance.soak;

import dev.sluice.conformance.federation.Sources;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** The servers of a soak. Their rows follow from their ids, so that every answer is known. */
record Rig(GatewayProcess gateway, Path dataFolder, Postgres postgres, Azurite azurite) {
  /**
   * In the lake: sale {@code id} is of {@code id % AMOUNTS}, to customer {@code id % CUSTOMERS}.
   */
  static final int SALES = 100_000;

  /** In PostgreSQL: customer {@code id} is in region {@code id % REGIONS}. */
  static final int CUSTOMERS = 20_000;

  static final int AMOUNTS = 97;
  static final int REGIONS = 20;

  /** So that an answer made from only some of them is seen to be wrong. */
  private static final int FILES = 4;

  void load(Path scratch) throws IOException, SQLException {
    for (int file = 0; file < FILES; file++) {
      ParquetFixture.write(
          scratch.resolve("sales").resolve(file + ".parquet"),
          "SELECT i::int AS id, (i %% %s)::int AS customer, (i %% %s)::int AS amount FROM range(%s, %s, %s) r(i)"
              .formatted(CUSTOMERS, AMOUNTS, file, SALES, FILES));
    }
    azurite.uploadFolder("lake", "sales", scratch.resolve("sales"));
    postgres.execute(
        "CREATE TABLE customers AS SELECT i AS id, i %% %s AS region FROM generate_series(0, %s) i"
            .formatted(REGIONS, CUSTOMERS - 1),
        "ANALYZE");
    try (Connection connection = gateway.connect()) {
      Sources.declare(connection, "shop", postgres);
      Sources.mount(connection, "shop", postgres, "customers");
      Sql.execute(
          connection,
          """
          CREATE DATABASE SCOPED CREDENTIAL lake WITH IDENTITY = 'account', SECRET = %s;
          CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'abs://lake@%s', CREDENTIAL = lake);
          CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET);
          CREATE EXTERNAL TABLE sales WITH (LOCATION = 'sales/', DATA_SOURCE = lake, FILE_FORMAT = parquet);
          CREATE TABLE counters (client int, n int);
          """
              .formatted(Sql.literal(azurite.key()), Azurite.HOST));
    }
  }
}
