package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LostRepliesTest extends GatewayFixture {
  private static final int NUMBERS = 100_000;

  private LossyProxy proxy;
  private Connection lossy;

  @BeforeEach
  void connectThroughProxy() throws Exception {
    gateway.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (id int)");
    proxy = new LossyProxy(port());
    lossy = throughProxy();
  }

  @AfterEach
  void stopProxy() throws Exception {
    lossy.close();
    proxy.close();
  }

  @Test
  void aSmallQueryAndABatchAreOneRoundTripEach() throws Exception {
    proxy.requests.set(0);
    assertThat(Sql.rows(lossy, "SELECT d FROM digits")).hasSize(10);
    try (Statement batch = lossy.createStatement()) {
      batch.addBatch("INSERT t VALUES (1)");
      batch.addBatch("INSERT t VALUES (2)");
      batch.executeBatch();
    }
    assertThat(proxy.requests).hasValue(2);
  }

  @Test
  void framesAreBoundedInBytes() throws Exception {
    proxy.requests.set(0);
    String wide =
        "SELECT CONCAT(n, REPLICATE(CAST('x' AS varchar(max)), 100000)) FROM numbers WHERE n < 100";
    assertThat(Sql.rows(lossy, wide)).hasSize(100).allMatch(value -> value.length() > 100_000);
    assertThat(proxy.requests).hasValueGreaterThan(15);
  }

  @Test
  void aThousandInsertsApplyOnceEach() throws Exception {
    proxy.setLossRate(0.2);
    PreparedStatement insert = lossy.prepareStatement("INSERT t VALUES (?)");
    for (int id = 0; id < 1000; id++) {
      insert.setInt(1, id);
      assertThat(insert.executeUpdate()).isEqualTo(1);
    }
    assertThat(rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM t")).containsExactly("1000|1000");
    assertThat(proxy.cuts).hasValueGreaterThan(150);
  }

  @Test
  void batchesAndCommitsApplyOnceEach() throws Exception {
    proxy.setLossRate(0.3);
    lossy.setAutoCommit(false);
    PreparedStatement insert = lossy.prepareStatement("INSERT t VALUES (?)");
    for (int id = 1; id <= 300; id++) {
      insert.setInt(1, id);
      insert.addBatch();
      if (id % 10 == 0) {
        insert.executeBatch();
        lossy.commit();
      }
    }
    assertThat(rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM t")).containsExactly("300|300");
    assertThat(proxy.cuts).hasValueGreaterThan(10);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000})
  void aLargeResultArrivesWhole(int fetchSize) throws Exception {
    proxy.setLossRate(0.3);
    for (int round = 0; round < 3; round++) {
      assertThat(read(numbers(fetchSize))).isEqualTo(NUMBERS);
    }
    assertThat(proxy.cuts).hasPositiveValue();
  }

  @Test
  void aLinkThatStaysBrokenFailsTheResult() throws Exception {
    ResultSet result = numbers(1000);
    proxy.setLossRate(1);
    assertState("08006", () -> read(result));
    assertThatThrownBy(result::next).isInstanceOf(SQLException.class);
    assertThat(lossy.isClosed()).isTrue();
  }

  @Test
  void aLinkThatStaysBrokenRepeatsNoInsert() throws Exception {
    proxy.setLossRate(1);
    lossy.setNetworkTimeout(Runnable::run, 1000);
    assertState("08006", () -> Sql.execute(lossy, "INSERT t VALUES (1)"));
    assertThat(proxy.cuts).hasValueGreaterThan(1);
    while (rows("SELECT id FROM t").isEmpty()) {
      Thread.sleep(10);
    }
    assertThat(rows("SELECT id FROM t")).containsExactly("1");
  }

  private Connection throughProxy() throws SQLException {
    return DriverManager.getConnection("jdbc:sluice://127.0.0.1:" + proxy.port(), login());
  }

  private ResultSet numbers(int fetchSize) throws SQLException {
    Statement statement = lossy.createStatement();
    statement.setFetchSize(fetchSize);
    return statement.executeQuery("SELECT n, CONCAT('number ', n) FROM numbers ORDER BY n");
  }

  /** Counts the rows, checking each. */
  private static int read(ResultSet result) throws SQLException {
    int count = 0;
    for (; result.next(); count++) {
      if (result.getInt(1) != count || !result.getString(2).equals("number " + count)) {
        throw new AssertionError("Row " + count + " is " + result.getString(2));
      }
    }
    return count;
  }
}
