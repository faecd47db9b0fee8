package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTest extends GatewayFixture {
  @BeforeEach
  void makeTable() throws SQLException {
    gateway.execute(
        "DROP TABLE IF EXISTS t; CREATE TABLE t (id int NOT NULL, name varchar(8), price decimal(9,2))");
  }

  @Test
  void tenThousandRowsTakeTenStatements() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT t (name, id, price) VALUES (?, ?, 1.5)");
    for (int id = 0; id < 10_000; id++) {
      insert.setString(1, id % 10 == 0 ? null : "'" + id);
      insert.setInt(2, id);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).hasSize(10_000).containsOnly(1);
    assertThat(rows("SELECT COUNT(DISTINCT id), COUNT(name), SUM(price) FROM t"))
        .containsExactly("10000|9000|15000.00");
    assertThat(rows("SELECT COUNT(*) FROM t WHERE name = CONCAT('''', id)"))
        .containsExactly("9000");
    assertThat(rows("SELECT 1 FROM sys.dm_pdw_exec_requests WHERE command LIKE 'INSERT t (name%'"))
        .hasSize(10);
  }

  @Test
  void eachValueConvertsAsItWouldAlone() throws SQLException {
    List<Object> prices = List.of(1, 2L, "3.456", new BigDecimal("4.005"), 5.125, 6.5f, true);
    PreparedStatement insert = connection.prepareStatement("INSERT t VALUES (?, ?, ?)");
    for (Object price : prices) {
      insert.setObject(2, price);
      insert.setObject(3, price);
      insert.setInt(1, 1);
      insert.executeUpdate();
      insert.setInt(1, 2);
      insert.addBatch();
    }
    insert.executeBatch();
    assertThat(rows("SELECT name, price FROM t WHERE id = 2"))
        .hasSameSizeAs(prices)
        .containsExactlyInAnyOrderElementsOf(rows("SELECT name, price FROM t WHERE id = 1"));
  }

  @ParameterizedTest
  @CsvSource({"0, 22001", "1, 23000", "777, 22018", "1000, 22001", "1199, 23000"})
  void stopsAtTheEntryAtFaultAndKeepsThoseBefore(int faulty, String state) throws SQLException {
    BatchUpdateException failure = failingBatch(1200, faulty, state);
    assertThat(failure.getSQLState()).isEqualTo(state);
    assertThat(failure.getUpdateCounts()).hasSize(faulty);
    assertThat(failure.getMessage())
        .contains("entry " + (faulty + 1) + ":")
        .doesNotContain("roll back");
    assertThat(rows("SELECT COUNT(*), COUNT(DISTINCT id), COALESCE(MAX(id) + 1, 0) FROM t"))
        .containsExactly(faulty + "|" + faulty + "|" + faulty);
  }

  @Test
  void aFailureInATransactionNamesItsCauseAndCommitsNothing() throws SQLException {
    connection.setAutoCommit(false);
    BatchUpdateException failure = failingBatch(1200, 1100, "22001");
    assertThat(failure.getSQLState()).isEqualTo("22001");
    assertThat(failure.getMessage()).contains("entry 1001", "199 after it");
    assertState("40000", connection::commit);
    assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("0");
  }

  @Test
  void anEntryWithASubquerySeesThoseBeforeIt() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT t (id, name) VALUES ((SELECT COUNT(*) FROM t), ?)");
    for (String name : List.of("a", "b", "c")) {
      insert.setString(1, name);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
    assertThat(rows("SELECT id, name FROM t ORDER BY id")).containsExactly("0|a", "1|b", "2|c");
  }

  @Test
  void anEntryOfSeveralRowsCountsThem() throws SQLException {
    Statement batch = connection.createStatement();
    batch.addBatch("INSERT t (id) VALUES (1), (2)");
    batch.addBatch("INSERT t (id) VALUES (1), (2)");
    batch.addBatch("INSERT t (id) VALUES (3)");
    batch.addBatch("INSERT t (id) VALUES (3)");
    assertThat(batch.executeBatch()).containsExactly(2, 2, 1, 1);
    assertThat(rows("SELECT SUM(id) FROM t")).containsExactly("12");
  }

  private BatchUpdateException failingBatch(int size, int faulty, String state)
      throws SQLException {
    PreparedStatement insert = connection.prepareStatement("INSERT t VALUES (?, ?, ?)");
    for (int id = 0; id < size; id++) {
      String fault = id == faulty ? state : "";
      insert.setObject(1, fault.equals("23000") ? null : id);
      insert.setString(2, fault.equals("22001") ? "far too long" : "short");
      insert.setString(3, fault.equals("22018") ? "free" : "1");
      insert.addBatch();
    }
    return catchThrowableOfType(BatchUpdateException.class, insert::executeBatch);
  }
}
