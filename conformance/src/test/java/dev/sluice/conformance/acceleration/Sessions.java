package dev.sluice.conformance.acceleration;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The model's connections, which outlast restarts, and a count of what acceleration did. */
final class Sessions implements AutoCloseable {
  /** Each mechanism, by the condition that holds for a request that it served. */
  private static final List<String> MECHANISMS =
      List.of(
          "result_cache_hit = 1",
          "plan_cache_hit = 1",
          "materialized_view IS NOT NULL",
          "columnar_copies > 0");

  private final TestGateway gateway;
  private final List<Connection> open = new ArrayList<>();
  private final Map<String, Long> served = new TreeMap<>();

  Sessions(TestGateway gateway) throws SQLException {
    this.gateway = gateway;
    connect();
  }

  /** With all acceleration off. */
  Connection plain() {
    return open.get(0);
  }

  /** Two as users get them, and one without the result cache, which would hide stale views. */
  List<Connection> readers() {
    return open.subList(2, open.size());
  }

  Connection withoutResultCache() {
    return open.get(2);
  }

  /** On a connection that is not a reader's. */
  void run(String script) throws SQLException {
    Sql.execute(open.get(1), script);
  }

  void restart() throws SQLException {
    close();
    gateway.restart();
    connect();
  }

  /** How many requests each mechanism served, up to the last restart or close. */
  Map<String, Long> served() {
    return served;
  }

  @Override
  public void close() throws SQLException {
    for (String condition : MECHANISMS) {
      String query = "SELECT COUNT(*) FROM sys.dm_pdw_exec_requests WHERE " + condition;
      served.merge(condition, Long.valueOf(Sql.rows(plain(), query).get(0)), Long::sum);
    }
    for (Connection session : open) {
      session.close();
    }
    open.clear();
  }

  private void connect() throws SQLException {
    while (open.size() < 5) {
      open.add(gateway.connect());
    }
    Sql.execute(plain(), "SET ACCELERATION OFF");
    Sql.execute(withoutResultCache(), "SET RESULT_SET_CACHING OFF");
  }
}
