package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class SpringTest extends GatewayFixture {
  record Sale(int id, String brand, BigDecimal amount, LocalDate sold) {}

  private JdbcTemplate jdbc;

  @BeforeEach
  void makeTemplate() {
    jdbc = new JdbcTemplate(dataSource());
    jdbc.execute(
        "DROP TABLE IF EXISTS t; CREATE TABLE t (id int NOT NULL, name varchar(10), born date)");
  }

  @Test
  void mapsRowsAndExpandsNamedParameters() {
    List<Sale> sales =
        new NamedParameterJdbcTemplate(jdbc)
            .query(
                "SELECT id, brand, amount, sold FROM sales WHERE id IN (:ids) AND sold > :since",
                Map.of("ids", List.of(1, 2), "since", LocalDate.of(2024, 2, 1)),
                new DataClassRowMapper<>(Sale.class));
    assertThat(sales)
        .containsExactly(new Sale(2, "日本", new BigDecimal("20.25"), LocalDate.of(2024, 2, 29)));
  }

  @Test
  void runsABatchWithNulls() {
    List<Object[]> entries =
        IntStream.range(0, 1500)
            .mapToObj(
                id ->
                    new Object[] {
                      id,
                      id % 3 == 0 ? null : "n" + id,
                      id % 2 == 0 ? null : LocalDate.ofEpochDay(id)
                    })
            .toList();
    assertThat(jdbc.batchUpdate("INSERT INTO t VALUES (?, ?, ?)", entries))
        .hasSize(1500)
        .containsOnly(1);
    assertThat(jdbc.queryForMap("SELECT COUNT(name) AS names, MAX(born) AS last FROM t"))
        .containsEntry("names", 1000)
        .containsEntry("last", Date.valueOf(LocalDate.ofEpochDay(1499)));
  }

  @Test
  void writesAnInsertFromTheMetadata() throws SQLException {
    new SimpleJdbcInsert(jdbc).withTableName("t").execute(Map.of("id", 7, "name", "seven"));
    assertThat(rows("SELECT * FROM t")).containsExactly("7|seven|NULL");
  }

  @Test
  void commitsAndRollsBack() throws SQLException {
    TransactionTemplate transaction =
        new TransactionTemplate(new DataSourceTransactionManager(jdbc.getDataSource()));
    transaction.setIsolationLevel(Connection.TRANSACTION_READ_COMMITTED);
    transaction.setTimeout(120);
    transaction.executeWithoutResult(status -> jdbc.update("INSERT t (id) VALUES (?)", 1));
    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      jdbc.update("INSERT t (id) VALUES (?)", 2);
                      jdbc.update("INSERT t (name) VALUES (?)", "no id");
                    }))
        .isInstanceOf(DataIntegrityViolationException.class);
    transaction.executeWithoutResult(
        status -> {
          jdbc.update("INSERT t (id) VALUES (?)", 3);
          assertThat(jdbc.queryForObject("SELECT SUM(id) FROM t", Long.class)).isEqualTo(4);
          status.setRollbackOnly();
        });
    assertThat(rows("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void translatesAMistake() {
    assertThatThrownBy(() -> jdbc.queryForList("SELECT nothing FROM sales"))
        .isInstanceOf(BadSqlGrammarException.class);
  }
}
