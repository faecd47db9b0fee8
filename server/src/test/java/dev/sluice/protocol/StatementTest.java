package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.driver.SluiceStatement;
import dev.sluice.session.Parameter;
import dev.sluice.session.Request;
import dev.sluice.wire.Protocol;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest extends EndpointFixture {
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    connection = connect();
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2048, 2049, 150_000})
  void readsEveryRowAndFreesTheServer(int count) throws SQLException {
    assertThat(readNumbers(statement.executeQuery("numbers " + count))).isEqualTo(count);
    assertThat(sessions.openExecutions).hasValue(0);
  }

  @Test
  void knowsItsPlaceAcrossFrames() throws SQLException {
    statement.setFetchSize(1);
    ResultSet rows = statement.executeQuery("numbers 2");
    List<String> places = new ArrayList<>();
    for (int i = 0; i < 4; i++, rows.next()) {
      places.add(
          rows.getRow()
              + (rows.isBeforeFirst() ? " before" : "")
              + (rows.isLast() ? " last" : "")
              + (rows.isAfterLast() ? " after" : ""));
    }
    assertThat(places).containsExactly("0 before", "1", "2 last", "0 after");
    assertState("24000", () -> rows.getInt(1));
  }

  @Test
  void closingEarlyStopsTheQuery() throws SQLException {
    statement.executeQuery("numbers 100000000").close();
    assertThat(sessions.openExecutions).hasValue(0);
    assertThat(sessions.rowsMade.get()).isLessThan(100_000);
    assertThat(readNumbers(statement.executeQuery("numbers 3"))).isEqualTo(3);
  }

  @Test
  void aLateFailureIsNeverAShortResult() throws SQLException {
    ResultSet rows = statement.executeQuery("numbers 100000 fail");
    assertState("22012", () -> readNumbers(rows));
    assertState("22012", rows::next);
  }

  @Test
  void errorsCarryTheirNumberAndHideTheUnexpected() {
    assertThatThrownBy(() -> statement.execute("numbers 0 fail"))
        .isInstanceOfSatisfying(
            SQLDataException.class, e -> assertThat(e.getErrorCode()).isEqualTo(8134));
    assertThatThrownBy(() -> statement.execute("crash"))
        .hasMessageStartingWith("Internal error")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThat(sessions.openExecutions).hasValue(0);
  }

  @Test
  void aScriptGivesItsResultsInOrder() throws SQLException {
    assertThat(statement.execute("insert; numbers 100000; numbers 2; warn")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(1);
    assertThat(statement.getMoreResults()).isTrue();
    ResultSet skipped = statement.getResultSet();
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(skipped.isClosed()).isTrue();
    assertThat(readNumbers(statement.getResultSet())).isEqualTo(2);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isZero();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat((Throwable) statement.getWarnings()).hasMessage("3 rows were rejected.");
  }

  @Test
  void aScriptLosesNeitherItsTailNorItsFailure() throws SQLException {
    assertState("22012", () -> statement.execute("insert; fail; insert"));
    assertThat(sessions.inserts).hasValue(1);
    statement.execute("numbers 100000; insert; fail");
    assertThat(sessions.inserts).hasValue(1);
    assertState("22012", statement::close);
    assertThat(sessions.inserts).hasValue(2);
  }

  @Test
  void theWrongKindOfExecuteSaysSo() throws SQLException {
    assertState("07005", () -> statement.executeQuery("warn"));
    assertState("07003", () -> statement.executeUpdate("numbers 100000"));
    assertThat(statement.executeUpdate("insert; insert")).isEqualTo(2);
    assertThat(readNumbers(statement.executeQuery("use other; numbers 2"))).isEqualTo(2);
  }

  @Test
  void sendsLimitsWithPreparedStatements() throws SQLException {
    PreparedStatement prepared = connection.prepareStatement("numbers 1 ? ?");
    prepared.setMaxRows(7);
    prepared.setQueryTimeout(9);
    prepared.setNull(2, Types.DATE);
    assertState("07001", prepared::execute);
    assertState("07009", () -> prepared.setInt(3, 0));
    prepared.setInt(1, 5);
    prepared.execute();
    assertThat(sessions.lastRequest())
        .isEqualTo(
            new Request(
                "numbers 1 ? ?",
                List.of(new Parameter(5), new Parameter(null)),
                7,
                Duration.ofSeconds(9),
                false));
    assertThat(prepared.getParameterMetaData().getScale(2)).isEqualTo(2);
    assertThat(prepared.getMetaData().getTableName(2)).isEqualTo("t");
  }

  @Test
  void aBatchReportsTheCountsBeforeItsFailure() throws SQLException {
    for (String sql : List.of("insert", "insert; insert", "fail", "insert")) {
      statement.addBatch(sql);
    }
    assertThatThrownBy(statement::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class,
            e -> {
              assertThat(e.getUpdateCounts()).containsExactly(1, 2);
              assertThat(e.getSQLState()).isEqualTo("22012");
            });
    assertThat(sessions.inserts).hasValue(3);
    assertThat(statement.executeBatch()).isEmpty();
  }

  @Test
  void aBatchMayBeLargerThanARequest() throws SQLException {
    PreparedStatement prepared = connection.prepareStatement("insert ?");
    prepared.setBytes(1, new byte[1 << 20]);
    for (int i = 0; i < 34; i++) {
      prepared.addBatch();
    }
    assertThat(prepared.executeBatch()).hasSize(34).containsOnly(1);
    prepared.setBytes(1, new byte[Protocol.MAX_REQUEST_BYTES]);
    assertState("54000", prepared::execute);
    assertThat(connection.isValid(0)).isTrue();
  }

  @Test
  void aSlowStatementReportsProgressUntilItEnds() throws SQLException {
    List<String> heard = new ArrayList<>();
    statement
        .unwrap(SluiceStatement.class)
        .setProgressListener(
            (percent, bytes) -> {
              heard.add(percent + " " + bytes);
              if (bytes > 0) {
                sessions.unblock();
              }
            });
    assertThat(statement.executeUpdate("block; insert")).isEqualTo(1);
    assertThat(heard).contains("42.0 1234");
  }

  @ParameterizedTest
  @ValueSource(strings = {"block", "numbers 100000 block"})
  void cancelStopsTheWorkAndLeavesTheStatementUsable(String sql) throws Exception {
    Future<?> running = background.submit(() -> readNumbers(statement.executeQuery(sql)));
    sessions.blocked.acquire();
    statement.cancel();
    assertFailsWith("HY008", running);
    assertThat(sessions.openExecutions).hasValue(0);
    statement.cancel();
    assertThat(readNumbers(statement.executeQuery("numbers 3"))).isEqualTo(3);
  }

  @Test
  void closingFromAnotherThreadStopsTheScript() throws Exception {
    Future<?> running = background.submit(() -> statement.execute("block; insert"));
    sessions.blocked.acquire();
    statement.close();
    assertFailsWith("HY008", running);
    assertThat(sessions.inserts).hasValue(0);
  }

  @Test
  void reapsAbandonedCursorsAndSessionsButNotRunningOnes() throws Exception {
    Connection idle = connect();
    statement.setFetchSize(10);
    // Statements follow the rows, and the rows end with the first prefetch, so nothing runs.
    ResultSet abandoned = statement.executeQuery("numbers 20; insert");
    assertThat(readNumbers(abandoned)).isEqualTo(20);
    Future<Integer> running =
        background.submit(() -> connection.createStatement().executeUpdate("block; insert"));
    sessions.blocked.acquire();

    reapAfter(Activity.CURSOR_IDLE_LIMIT);
    assertThat(sessions.openExecutions).hasValue(1);
    assertThatThrownBy(statement::getMoreResults).hasMessageContaining("went unread");

    reapAfter(Activity.SESSION_IDLE_LIMIT);
    assertState("08003", () -> idle.createStatement().execute("insert"));
    sessions.unblock();
    assertThat(running.get()).isEqualTo(1);
  }
}
