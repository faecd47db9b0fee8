package dev.sluice.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The demo's files and database, and the SQL that it runs over them. */
record DemoLake(Path folder) {
  private static final String STORES_FILE = "stores.db";

  private static final String PRODUCTS =
      """
      product_id,name,price
      1,Kettle,34.50
      2,Teapot,19.99
      3,"Cups, set of six",12.00
      """;

  private static final String WRITE_ORDERS =
      """
      COPY (
        SELECT CAST(n %% 7 %% 3 + 1 AS int) AS product_id, CAST(n %% 11 %% 4 + 1 AS int) AS store_id,
          CAST(n %% 5 + 1 AS int) AS quantity, DATE '%d-01-01' + CAST(n %% 365 AS int) AS ordered_on
        FROM range(50000) AS numbers(n)
      ) TO %s (FORMAT parquet)
      """;

  static DemoLake create(Path folder) throws IOException, SQLException {
    Path orders = Files.createDirectories(folder.resolve("orders"));
    Files.writeString(folder.resolve("products.csv"), PRODUCTS);
    // A private DuckDB stands in for whatever program fills a real lake.
    try (Connection writer = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = writer.createStatement()) {
      for (int year : List.of(2024, 2025)) {
        statement.execute(WRITE_ORDERS.formatted(year, literal(orders.resolve(year + ".parquet"))));
      }
    }
    try (Connection writer =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(STORES_FILE));
        Statement statement = writer.createStatement()) {
      statement.execute("CREATE TABLE stores (store_id INTEGER PRIMARY KEY, city TEXT NOT NULL)");
      statement.execute(
          "INSERT INTO stores VALUES (1, 'Lisbon'), (2, 'Oslo'), (3, 'Kraków'), (4, 'Lyon')");
    }
    return new DemoLake(folder);
  }

  List<String> steps() {
    return List.of(
        """
        -- The lake is a folder. It could as well be a container in Azure Blob Storage.
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = %s);
        """
            .formatted(literal(folder.toUri())),
        """
        -- 100,000 orders in two Parquet files. Their columns are inferred.
        CREATE EXTERNAL FILE FORMAT parquet_files WITH (FORMAT_TYPE = PARQUET);
        CREATE EXTERNAL TABLE orders
          WITH (LOCATION = 'orders/', DATA_SOURCE = lake, FILE_FORMAT = parquet_files);
        """,
        """
        -- Products in a CSV file.
        CREATE EXTERNAL FILE FORMAT csv_files WITH (FORMAT_TYPE = DELIMITEDTEXT,
          FORMAT_OPTIONS (FIELD_TERMINATOR = ',', STRING_DELIMITER = '"', FIRST_ROW = 2));
        CREATE EXTERNAL TABLE products (product_id int, name varchar(40), price decimal(8,2))
          WITH (LOCATION = 'products.csv', DATA_SOURCE = lake, FILE_FORMAT = csv_files);
        """,
        """
        -- Stores in a SQLite database. It could as well be PostgreSQL, MySQL or SQL Server.
        CREATE EXTERNAL DATA SOURCE shop_db WITH (LOCATION = %s);
        CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = shop_db, LOCATION = 'main');
        """
            .formatted(literal("sqlite://" + folder.resolve(STORES_FILE))),
        """
        -- One query over all three.
        SELECT TOP (5) s.city, p.name AS product, SUM(o.quantity * p.price) AS revenue
        FROM orders o
        JOIN products p ON p.product_id = o.product_id
        JOIN shop.stores s ON s.store_id = o.store_id
        WHERE o.ordered_on >= '2025-01-01'
        GROUP BY s.city, p.name
        ORDER BY revenue DESC, s.city;
        """);
  }

  private static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }
}
