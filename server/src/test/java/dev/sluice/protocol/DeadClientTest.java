package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The reaper's rounds follow each other too quickly here for a client to be heard between. */
class DeadClientTest extends EndpointFixture {
  @Test
  void workThatItsDriverStopsAskingAboutIsEnded() throws Exception {
    assertReaped(connect());
  }

  @Test
  void soIsThatOfAStockClient() throws Exception {
    assertReaped(
        DriverManager.getConnection(
            "jdbc:avatica:remote:url=http://127.0.0.1:" + endpoint.port(), "ann", "secret"));
  }

  private void assertReaped(Connection silent) throws Exception {
    Connection idle = connect();
    Future<?> running = background.submit(() -> silent.createStatement().execute("block; insert"));
    sessions.blocked.acquire();
    reapAfter(Duration.ZERO);
    assertThat(running).isNotDone();

    for (int round = 0; round < 2 * Activity.UNPOLLED_WORK_ROUNDS; round++) {
      reapAfter(Duration.ZERO);
    }
    assertThat(sessions.openSessions).hasValue(1);
    assertThat(sessions.openExecutions).hasValue(0);
    assertThat(idle.isValid(0)).isTrue();
  }
}
