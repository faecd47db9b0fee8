package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StockAvaticaTest extends GatewayFixture {
  @ParameterizedTest
  @ValueSource(strings = {"protobuf", "json"})
  void queriesWithParameters(String serialization) throws SQLException {
    try (Connection stock = connect(serialization);
        PreparedStatement query =
            stock.prepareStatement(
                """
                SELECT s.id, r.name, brand, amount, sold, CAST('2024-03-10 01:02:03.456' AS datetime2)
                FROM sales s JOIN regions r ON r.id = s.region
                WHERE amount > ? AND sold > ? AND brand <> ?
                """)) {
      assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DECIMAL);
      query.setBigDecimal(1, new BigDecimal("5.01"));
      query.setDate(2, Date.valueOf("2024-02-28"));
      query.setString(3, "O'Neil");
      ResultSet row = query.executeQuery();
      assertThat(row.next()).isTrue();
      List<Object> values = new ArrayList<>();
      for (int column = 1; column <= 6; column++) {
        values.add(row.getObject(column));
      }
      assertThat(values)
          .containsExactly(
              2,
              "North",
              "日本",
              new BigDecimal("20.25"),
              Date.valueOf("2024-02-29"),
              Timestamp.valueOf("2024-03-10 01:02:03.456"));
      assertThat(row.next()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"protobuf", "json"})
  void readsALargeResultWholeOrFailsLoudly(String serialization) throws SQLException {
    try (Connection stock = connect(serialization);
        Statement statement = stock.createStatement()) {
      String query = "SELECT n FROM numbers WHERE n < 20000 ORDER BY n";
      assertThat(Sql.rows(stock, query)).hasSize(20_000).isEqualTo(rows(query));
      assertThatThrownBy(() -> Sql.rows(stock, "SELECT 1 / (n - 99999) FROM numbers"))
          .hasMessageContaining("zero");
      statement.setMaxRows(7);
      assertThat(Sql.rows(statement.executeQuery("SELECT * FROM numbers a, numbers b, numbers c")))
          .hasSize(7);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"protobuf", "json"})
  void definesAndBrowsesButMayNotInsert(String serialization) throws SQLException {
    try (Connection stock = connect(serialization);
        Statement statement = stock.createStatement()) {
      statement.executeUpdate("CREATE TABLE " + serialization + " (id int, name varchar(5))");
      DatabaseMetaData metadata = stock.getMetaData();
      assertThat(columns(metadata.getCatalogs(), "TABLE_CAT")).contains("sluice");
      assertThat(columns(metadata.getSchemas(), "TABLE_SCHEM")).contains("dbo");
      assertThat(columns(metadata.getTableTypes(), "TABLE_TYPE")).contains("VIEW");
      assertThat(columns(metadata.getTypeInfo(), "TYPE_NAME")).contains("datetime2");
      assertThat(
              columns(metadata.getTables(null, "dbo", "%", new String[] {"TABLE"}), "TABLE_NAME"))
          .contains(serialization, "regions");
      assertThat(
              columns(
                  metadata.getColumns(null, "dbo", serialization, null),
                  "COLUMN_NAME",
                  "TYPE_NAME"))
          .containsExactly("id|int", "name|varchar");
      assertThat(metadata.getStringFunctions())
          .isEqualTo(connection.getMetaData().getStringFunctions());
      assertState("0A000", () -> statement.execute("INSERT " + serialization + " VALUES (1, 'a')"));
      for (String write :
          List.of(
              "UPDATE t SET n += 1",
              "DELETE TOP (1) t",
              "MERGE t USING s ON 1 = 1 WHEN MATCHED THEN DELETE;",
              "TRUNCATE TABLE t",
              "RENAME OBJECT t TO u")) {
        assertState("0A000", () -> statement.execute(write));
      }
      assertState("42S02", () -> statement.execute("SELECT * FROM missing"));
      assertThat(rows("SELECT * FROM " + serialization)).isEmpty();
    }
  }

  private Connection connect(String serialization) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:avatica:remote:url=http://127.0.0.1:" + port() + ";serialization=" + serialization,
        login());
  }
}
