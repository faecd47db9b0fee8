package dev.sluice.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.Trino;
import dev.sluice.type.Collation;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;

/** Against Trino, as a database and as the cluster of a source of files. */
@Tag("system")
class TrinoDifferentialTest extends DifferentialContract {
  @Override
  void startSources() throws Exception {
    Copies.fill(Trino.shared(), SEED);
  }

  @Override
  Copies newCopies(Collation collation) throws Exception {
    return Copies.inTrino(Trino.shared(), SEED, collation);
  }

  @Override
  int queriesInFullRun() {
    return 1500;
  }

  /** A query that falls back to the gateway would agree too. Empty tables never leave it. */
  @Override
  void checkPlaces(Copies used) throws SQLException {
    String share =
        """
        SELECT AVG(IIF(engine = 'trino', 1.0, 0)) FROM sys.dm_pdw_exec_requests
        WHERE command LIKE 'SELECT % cluster[_]on.%'
        """;
    try (Connection connection = used.connect()) {
      String answered = Sql.rows(connection, share).get(0);
      System.out.println("Share of the queries that the cluster answered: " + answered);
      assertThat(Double.parseDouble(answered)).isGreaterThan(0.8);
    }
  }
}
