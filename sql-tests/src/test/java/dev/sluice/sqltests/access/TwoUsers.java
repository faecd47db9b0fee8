package dev.sluice.sqltests.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Ana and Bob, a mock store, and a new database for each test. */
abstract class TwoUsers {
  static final String PASSWORD = "Test-user-51c7";

  /** The paths that the mock store was asked for. It redirects each request to /elsewhere. */
  static final List<String> ASKED = new CopyOnWriteArrayList<>();

  private static HttpServer store;
  static TestGateway gateway;
  static int databases;

  Connection admin;
  Connection ana;
  Connection bob;
  Path lake;

  @BeforeAll
  static void start() throws IOException, SQLException {
    store = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    URI url = URI.create("http://127.0.0.1:" + store.getAddress().getPort());
    store.createContext(
        "/",
        exchange -> {
          ASKED.add(exchange.getRequestURI().getPath());
          exchange.getResponseHeaders().add("Location", url + "/elsewhere");
          exchange.sendResponseHeaders(307, -1);
          exchange.close();
        });
    store.start();
    // The allowed folder holds the data folder, which must stay closed all the same.
    gateway =
        TestGateway.start(
            settings ->
                settings
                    .withEndpoints(Map.of("store.invalid", url, "other.invalid", url))
                    .withAllowedDirectories(List.of(settings.dataFolder().getParent())));
    gateway.execute(
        "CREATE LOGIN ana WITH PASSWORD = '%s'; CREATE LOGIN bob WITH PASSWORD = '%1$s'"
            .formatted(PASSWORD));
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
    store.stop(0);
  }

  @BeforeEach
  void makeDatabase() throws IOException, SQLException {
    String use = "USE d" + ++databases;
    lake = Files.createDirectory(gateway.lake().resolve("d" + databases));
    ASKED.clear();
    admin = gateway.connect();
    admin(
        "CREATE DATABASE d" + databases,
        use,
        """
        CREATE USER ana; CREATE USER bob; CREATE ROLE team; ALTER ROLE team ADD MEMBER ana;
        CREATE TABLE staff (id int, name varchar(9), pay int); INSERT staff VALUES (1, 'a', 7731), (2, 'b', 7732);
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'file://%s');
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','))
        """
            .formatted(lake),
        "CREATE SCHEMA own");
    ana = gateway.connectAs("ana", PASSWORD);
    bob = gateway.connectAs("bob", PASSWORD);
    Sql.execute(ana, use);
    Sql.execute(bob, use);
  }

  @AfterEach
  void disconnect() throws SQLException {
    ana.close();
    bob.close();
    admin.close();
  }

  void admin(String... scripts) throws SQLException {
    Sql.execute(admin, scripts);
  }

  static void refused(Connection who, String... statements) {
    for (String sql : statements) {
      assertThatThrownBy(() -> Sql.execute(who, sql), "%s", sql)
          .isInstanceOfSatisfying(
              SQLException.class,
              e -> assertThat(e.getSQLState()).as("%s: %s", sql, e).isEqualTo("42501"));
    }
  }

  static String failure(Connection who, String sql) {
    return assertThatThrownBy(() -> Sql.rows(who, sql), "%s", sql)
        .isInstanceOf(SQLException.class)
        .actual()
        .getMessage();
  }
}
