package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** An endpoint over fake sessions, with a clock that moves only when told. */
@Timeout(120)
abstract class EndpointFixture {
  final FakeSessions sessions = new FakeSessions();
  final ExecutorService background = Executors.newCachedThreadPool();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  HttpEndpoint endpoint =
      HttpEndpoint.start(sessions, Map.of(), "127.0.0.1", 0, Transport.PLAIN, now::get);

  @AfterEach
  void stopEndpoint() {
    endpoint.close();
    background.shutdownNow();
  }

  Connection connect() throws SQLException {
    return connect(endpoint.port());
  }

  static Connection connect(int port) throws SQLException {
    return DriverManager.getConnection("jdbc:sluice://127.0.0.1:" + port, "ann", "secret");
  }

  void reapAfter(Duration idle) {
    now.updateAndGet(time -> time.plus(idle).plusSeconds(1));
    endpoint.reapIdle();
  }

  /** Reads a result of {@code numbers} to its end, checking each row. */
  static int readNumbers(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      if (rows.getLong(1) != count || !rows.getString(2).equals("number " + count)) {
        throw new AssertionError("Row " + count + " is " + rows.getString(2));
      }
      count++;
    }
    return count;
  }

  static void assertState(String sqlState, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(sqlState));
  }

  static void assertFailsWith(String sqlState, Future<?> work) {
    assertThatThrownBy(work::get)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).startsWith(sqlState));
  }
}
