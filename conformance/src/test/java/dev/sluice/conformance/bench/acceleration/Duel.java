package dev.sluice.conformance.bench.acceleration;

import com.google.common.math.Quantiles;
import dev.sluice.conformance.tpch.Answer;
import dev.sluice.conformance.tpch.TpchQuery;
import dev.sluice.testing.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The gateway and DuckDB, over the same files. */
record Duel(Connection gateway, Connection duckDb) {
  static final String HEADER =
      "| Query | Sluice ms | DuckDB ms | Times faster |\n|---|--:|--:|--:|";

  /** In milliseconds. */
  record Times(double sluice, double duckDb) {
    Times plus(Times other) {
      return new Times(sluice + other.sluice, duckDb + other.duckDb);
    }

    void print(String label) {
      System.out.printf(
          Locale.ROOT, "| %s | %.1f | %.1f | %.1f |%n", label, sluice, duckDb, duckDb / sluice);
    }
  }

  private record Run(Answer answer, double milliseconds) {
    static Run of(Connection side, String query) throws SQLException {
      long start = System.nanoTime();
      Answer answer = Answer.of(side, query);
      return new Run(answer, (System.nanoTime() - start) / 1e6);
    }
  }

  /**
   * The medians for an ordered query, after a round that is not counted.
   *
   * @param servedBy must hold in sys.dm_pdw_exec_requests for each counted run in the gateway
   */
  Times time(String query, int rounds, String servedBy) throws SQLException {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    for (int round = 0; round <= rounds; round++) {
      Run sluice = Run.of(gateway, query);
      Run peer = Run.of(duckDb, query);
      crossCheck(query, sluice.answer(), peer.answer());
      if (round > 0) {
        ours.add(sluice.milliseconds());
        theirs.add(peer.milliseconds());
      }
    }
    String served =
        """
        SELECT COUNT(*) FROM (
          SELECT TOP %s * FROM sys.dm_pdw_exec_requests
          WHERE session_id = CONCAT('SID', @@SPID) AND status = 'Completed' ORDER BY CAST(SUBSTRING(request_id, 4, 20) AS int) DESC
        ) AS latest WHERE %s
        """
            .formatted(rounds, servedBy);
    if (number(gateway, served) != rounds) {
      throw new IllegalStateException("Not every run had " + servedBy + ": " + query);
    }
    return new Times(median(ours), median(theirs));
  }

  static double number(Connection connection, String query) throws SQLException {
    return Double.parseDouble(Sql.rows(connection, query).get(0));
  }

  static double median(List<Double> values) {
    return Quantiles.median().compute(values);
  }

  /** DuckDB averages in floating point; all other numbers must be the same. */
  private static void crossCheck(String query, Answer ours, Answer theirs) {
    ours.difference(
            theirs.rows(),
            column ->
                theirs.rows().get(0).get(column) instanceof Double
                    ? TpchQuery.QUOTIENT_PLACE
                    : BigDecimal.ZERO)
        .ifPresent(
            difference -> {
              throw new IllegalStateException(query + " differs from DuckDB: " + difference);
            });
  }
}
