package dev.sluice.conformance.jdbc.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.conformance.jdbc.GatewayFixture;
import dev.sluice.testing.Sql;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.SQLException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkReaderTest extends GatewayFixture {
  private SparkSession spark;

  @BeforeAll
  void startSpark(@TempDir Path warehouse) {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .getOrCreate();
  }

  @AfterAll
  void stopSpark() {
    spark.stop();
  }

  @Test
  void readsInPartitions() throws SQLException {
    Dataset<Row> numbers =
        spark.read().jdbc(gateway.jdbcUrl(), "numbers", "n", 0, 100_000, 4, login());
    assertThat(numbers.agg(count("n"), sum("n")).first())
        .isEqualTo(RowFactory.create(100_000L, 4_999_950_000L));
    assertThat(commands("%FROM numbers%WHERE%n%000%")).hasSize(4);
  }

  @Test
  void pushesFilters() throws SQLException {
    Dataset<Row> sales =
        spark
            .read()
            .jdbc(gateway.jdbcUrl(), "sales", login())
            .filter(col("sold").gt(Date.valueOf("2024-02-01")))
            .filter(col("amount").geq(new BigDecimal("5.00")))
            .filter(col("brand").startsWith("O'").or(col("brand").isin("日本", "Acme")))
            .select("id", "brand", "amount", "sold");
    assertThat(sales.collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create(2, "日本", new BigDecimal("20.25"), Date.valueOf("2024-02-29")),
            RowFactory.create(3, "O'Neil", new BigDecimal("5.00"), Date.valueOf("2024-03-01")));
    assertThat(commands("%FROM sales%WHERE%sold%"))
        .singleElement()
        .asString()
        .contains("2024-02-01", "5.00", "日本");
  }

  @Test
  void readsTheResultOfAQuery() {
    Dataset<Row> totals =
        spark
            .read()
            .jdbc(
                gateway.jdbcUrl(),
                "(SELECT name, SUM(amount) AS total FROM sales JOIN regions r ON r.id = region GROUP BY name) q",
                login());
    assertThat(totals.collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create("North", new BigDecimal("30.75")),
            RowFactory.create("South", new BigDecimal("5.00")));
  }

  private List<String> commands(String pattern) throws SQLException {
    return gateway.rows(
        "SELECT command FROM sys.dm_pdw_exec_requests WHERE command LIKE 'SELECT \"%' AND command LIKE "
            + Sql.literal(pattern));
  }
}
