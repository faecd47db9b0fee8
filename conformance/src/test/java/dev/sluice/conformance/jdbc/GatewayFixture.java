package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.driver.SluiceDataSource;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A gateway for each test class, holding a small shop, and a connection for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
public abstract class GatewayFixture {
  protected TestGateway gateway;
  protected Connection connection;

  @BeforeAll
  void startGateway() throws Exception {
    gateway = TestGateway.start();
    Files.writeString(gateway.lake().resolve("regions.csv"), "1,North\n2,South\n");
    gateway.execute(
        """
        CREATE TABLE sales (id int NOT NULL, region int, brand nvarchar(20), amount decimal(9,2), sold date);
        INSERT INTO sales VALUES
          (1, 1, N'Acme', 10.50, '2024-01-15'), (2, 1, N'日本', 20.25, '2024-02-29'),
          (3, 2, N'O''Neil', 5.00, '2024-03-01'), (4, 2, NULL, NULL, NULL);
        CREATE TABLE digits (d int);
        INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        CREATE TABLE numbers AS
        SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d AS n
        FROM digits a, digits b, digits c, digits d, digits e
        """,
        "CREATE VIEW big_sales AS SELECT id, amount FROM sales WHERE amount > 10",
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = %s)"
            .formatted(Sql.literal(gateway.lake().toUri())),
        """
        CREATE EXTERNAL FILE FORMAT csv
        WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','));
        CREATE EXTERNAL TABLE regions (id int, name varchar(10))
        WITH (LOCATION = 'regions.csv', DATA_SOURCE = lake, FILE_FORMAT = csv)
        """);
  }

  @AfterAll
  void stopGateway() throws IOException {
    gateway.close();
  }

  @BeforeEach
  void openConnection() throws Exception {
    connection = connect();
  }

  @AfterEach
  void closeConnection() throws SQLException {
    connection.close();
  }

  Connection connect() throws SQLException {
    return gateway.connect();
  }

  int port() {
    return URI.create(gateway.jdbcUrl().substring("jdbc:".length())).getPort();
  }

  protected static Properties login() {
    Properties login = new Properties();
    login.setProperty("user", "admin");
    login.setProperty("password", TestGateway.PASSWORD);
    return login;
  }

  DataSource dataSource() {
    SluiceDataSource source = new SluiceDataSource();
    source.setUrl(gateway.jdbcUrl());
    source.setUser("admin");
    source.setPassword(TestGateway.PASSWORD);
    return source;
  }

  List<String> rows(String query) throws SQLException {
    return Sql.rows(connection, query);
  }

  /** Reads the named columns, each row as text such as {@code 1|apple|null}, and closes. */
  static List<String> columns(ResultSet result, String... labels) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (String label : labels) {
          values.add(result.getString(label));
        }
        rows.add(String.join("|", values));
      }
      return rows;
    }
  }

  static void assertState(String sqlState, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(sqlState));
  }
}
