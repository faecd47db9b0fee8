package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.driver.SluiceDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectionTest extends EndpointFixture {
  @Test
  void logsInToTheDatabaseInTheUrl() throws SQLException {
    SluiceDataSource source = new SluiceDataSource();
    source.setUrl("jdbc:sluice://127.0.0.1:" + endpoint.port() + "/my%20lake");
    try (Connection connection = source.getConnection("ann", "secret")) {
      assertThat(connection.getCatalog()).isEqualTo("my lake");
      assertThat(connection.getMetaData().getUserName()).isEqualTo("ann");
      assertThat(sessions.openSessions).hasValue(1);
    }
    assertThat(sessions.openSessions).hasValue(0);
    assertState("28000", () -> source.getConnection("ann", "wrong"));
    assertState("28000", source::getConnection);
  }

  @Test
  void refusesOptionsInTheUrlWithoutRepeatingThem() {
    assertThatThrownBy(
            () ->
                DriverManager.getConnection(
                    "jdbc:sluice://127.0.0.1:" + endpoint.port() + "/d?password=hunter2"))
        .hasMessageContaining("takes no options")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void settingsTakeEffectAtOnceAndFollowStatements() throws SQLException {
    try (Connection connection = connect()) {
      assertState("42S02", () -> connection.setCatalog("missing"));
      connection.setSchema("sales");
      connection.setReadOnly(true);
      connection.createStatement().execute("use other");
      assertThat(List.of(connection.getCatalog(), connection.getSchema(), connection.isReadOnly()))
          .isEqualTo(List.of("other", "sales", true));
    }
  }

  @Test
  void rollbackNeverSilentlyDoesNothing() throws SQLException {
    try (Connection connection = connect()) {
      assertState("25000", connection::rollback);
      assertState(
          "0A000", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
      connection.setAutoCommit(false);
      connection.commit();
      connection.rollback();
      assertThat(sessions.calls).containsExactly("commit", "rollback");
    }
  }

  @Test
  void downgradesAScrollableCursorWithAWarning() throws SQLException {
    try (Connection connection = connect()) {
      Statement statement =
          connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
      assertThat(statement.getResultSetType()).isEqualTo(ResultSet.TYPE_FORWARD_ONLY);
      assertThat((Throwable) connection.getWarnings()).hasMessageContaining("forward-only");
    }
  }

  @Test
  void metadataNamesTravelAsParameters() throws SQLException {
    try (Connection connection = connect()) {
      connection.getMetaData().getTables("it's", "%", "a[1]\\_x\\", new String[] {"VIEW"}).close();
      assertThat(sessions.lastRequest().sql())
          .isEqualTo(
              "SELECT * FROM sys.jdbc_tables WHERE TABLE_CAT = ? AND TABLE_NAME LIKE ? ESCAPE '\\'"
                  + " AND TABLE_TYPE IN (?) ORDER BY TABLE_TYPE, TABLE_CAT, TABLE_SCHEM, TABLE_NAME");
      assertThat(sessions.lastParameters()).containsExactly("it's", "a\\[1]\\_x\\\\", "VIEW");
      ResultSet procedures = connection.getMetaData().getProcedures(null, null, "%");
      assertThat(procedures.findColumn("specific_name")).isEqualTo(9);
      assertThat(procedures.next()).isFalse();
    }
  }

  @Test
  void abortEndsTheSessionOnTheServer() throws SQLException {
    Connection connection = connect();
    connection.abort(Runnable::run);
    assertThat(connection.isClosed()).isTrue();
    assertThat(sessions.openSessions).hasValue(0);
  }
}
