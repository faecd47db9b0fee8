package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.driver.SluiceDataSource;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class HikariTest {
  /** HikariCP hands out unchecked a connection that was in use less than 500 ms ago. */
  private static final long UNCHECKED_MILLIS = 600;

  @Test
  void aPoolOutlivesARestart() throws Exception {
    int port = freePort();
    try (TestGateway gateway =
            TestGateway.start(settings -> settings.withAddress("127.0.0.1", port));
        HikariDataSource pool = pool(gateway)) {
      gateway.execute("CREATE TABLE t (id int); INSERT t VALUES (1)");
      try (Connection held = pool.getConnection()) {
        try (Connection idle = pool.getConnection()) {
          Sql.execute(idle, "INSERT t VALUES (2)");
        }
        held.setAutoCommit(false);
        Sql.execute(held, "INSERT t VALUES (3)");
        gateway.restart();
        GatewayFixture.assertState("08003", held::commit);
      }
      Thread.sleep(UNCHECKED_MILLIS);
      try (Connection first = pool.getConnection();
          Connection second = pool.getConnection()) {
        Sql.execute(first, "INSERT t VALUES (4)");
        assertThat(Sql.rows(second, "SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "4");
      }
    }
  }

  private static HikariDataSource pool(TestGateway gateway) {
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName(SluiceDataSource.class.getName());
    config.addDataSourceProperty("url", gateway.jdbcUrl());
    config.setUsername("admin");
    config.setPassword(TestGateway.PASSWORD);
    config.setMaximumPoolSize(2);
    return new HikariDataSource(config);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
