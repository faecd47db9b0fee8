package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"protobuf", "json"})
class StockAvaticaTest extends EndpointFixture {
  private final String serialization;

  StockAvaticaTest(String serialization) {
    this.serialization = serialization;
  }

  @Override
  Connection connect() throws SQLException {
    return connect("secret");
  }

  private Connection connect(String password) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:avatica:remote:url=http://127.0.0.1:"
            + endpoint.port()
            + ";serialization="
            + serialization,
        "ann",
        password);
  }

  @Test
  void queriesAndCountsAsAClientThatMayResend() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      assertThat(readNumbers(statement.executeQuery("use other; numbers 4500"))).isEqualTo(4500);
      assertThat(statement.executeUpdate("insert; insert")).isEqualTo(2);
      assertThat(sessions.lastRequest().mayBeResent()).isTrue();
      assertThat(sessions.openExecutions).hasValue(0);
      connection.setAutoCommit(false);
      connection.commit();
      connection.rollback();
      assertThat(sessions.calls).containsExactly("commit", "rollback");
      assertThat(connection.getCatalog()).isEqualTo("other");
    }
    assertThat(sessions.openSessions).hasValue(0);
  }

  @Test
  void readsEveryTypeAsOurDriverDoes() throws SQLException {
    sessions.setTable(SampleTable.COLUMNS, SampleTable.rows(100));
    ResultSet ours = super.connect().createStatement().executeQuery("table");
    ResultSet stock = connect().createStatement().executeQuery("table");
    while (ours.next()) {
      assertThat(stock.next()).isTrue();
      for (int i = 1; i <= SampleTable.COLUMNS.size(); i++) {
        TypeKind kind = SampleTable.COLUMNS.get(i - 1).type().kind();
        if (ours.getObject(i) == null) {
          assertThat(stock.getObject(i)).isNull();
        } else if (kind.isTemporal()) {
          assertThat(stock.getObject(i)).isNotNull();
          assertThat(ours.getString(i)).as(kind.name()).startsWith(stock.getString(i));
        } else {
          assertThat(stock.getObject(i)).as(kind.name()).isEqualTo(ours.getObject(i));
        }
      }
    }
  }

  @Test
  void bindsParametersSinglyAndInBatches() throws SQLException {
    PreparedStatement statement = connect().prepareStatement("insert ? ? ? ? ? ?");
    statement.setInt(1, 5);
    statement.setString(2, "日本");
    statement.setBigDecimal(3, new BigDecimal("1.25"));
    statement.setBytes(4, new byte[] {1, 2});
    statement.setTimestamp(5, Timestamp.valueOf("2024-02-29 10:11:12.345"));
    statement.setNull(6, Types.INTEGER);
    Object[] expected = {
      5,
      "日本",
      new BigDecimal("1.25"),
      new byte[] {1, 2},
      LocalDateTime.parse("2024-02-29T10:11:12.345"),
      null
    };
    assertThat(statement.executeUpdate()).isEqualTo(1);
    assertThat(sessions.lastParameters().toArray()).isEqualTo(expected);
    statement.addBatch();
    assertThat(statement.executeBatch()).containsExactly(1);
    assertThat(sessions.lastParameters().toArray()).isEqualTo(expected);
  }

  @Test
  void listsMetadataFromTheSystemViews() throws SQLException {
    sessions.setTable(
        FakeSessions.NUMBERS,
        LongStream.range(0, 2500).mapToObj(n -> new Object[] {n, "number " + n}).toList());
    DatabaseMetaData metadata = connect().getMetaData();
    assertThat(readNumbers(metadata.getColumns(null, null, "t", null))).isEqualTo(2500);
    assertThat(sessions.lastRequest().sql()).contains("sys.jdbc_columns");
    assertThat(metadata.getSQLKeywords()).contains("TOP");
  }

  @Test
  void errorsKeepTheirStateAndShowNothingElse() throws SQLException {
    assertThatThrownBy(() -> connect("wrong")).hasStackTraceContaining("28000");
    Statement statement = connect().createStatement();
    assertState("22012", () -> statement.execute("fail"));
    assertState("0A000", () -> statement.execute("numbers 1; insert"));
    assertThatThrownBy(() -> statement.execute("crash"))
        .satisfies(
            e ->
                assertThat(Throwables.getStackTraceAsString(e))
                    .contains("Internal error")
                    .doesNotContain("hunter2", "AvaticaService"));
  }

  @Test
  void aFailedOrReapedResultNeverEndsQuietly() throws SQLException {
    Statement statement = connect().createStatement();
    assertThatThrownBy(() -> readNumbers(statement.executeQuery("numbers 5000 fail")))
        .hasMessageContaining("Division by zero");
    ResultSet rows = statement.executeQuery("numbers 5000");
    reapAfter(Activity.CURSOR_IDLE_LIMIT);
    assertThat(sessions.openExecutions).hasValue(0);
    assertThatThrownBy(() -> readNumbers(rows)).hasMessageContaining("went unread");
  }
}
