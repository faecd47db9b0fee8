package dev.sluice.conformance.federation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rows' text alone is twice the size of the heap. */
@Tag("long")
class StreamingTest {
  private static final long ROWS = 10_000_000;
  private static final String PADDING = "x".repeat(50);

  @ParameterizedTest
  @EnumSource
  void tenMillionRowsPassThroughASmallHeap(Backend backend, @TempDir Path data) throws Exception {
    try (DatabaseServer server = backend.start();
        GatewayProcess gateway =
            GatewayProcess.start(data, List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
        Connection connection = gateway.connect()) {
      server.execute(
          "CREATE VIEW numbers AS SELECT seq, CONCAT(%s, seq) AS note FROM %s"
              .formatted(Sql.literal(PADDING), backend.series(ROWS)));
      Sources.declare(connection, "remote", server);
      Sources.mount(connection, "remote", server, "numbers");

      long count = 0;
      long sum = 0;
      long wrongNotes = 0;
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("SELECT seq, note FROM numbers")) {
        while (rows.next()) {
          long number = rows.getLong(1);
          count++;
          sum += number;
          wrongNotes += rows.getString(2).equals(PADDING + number) ? 0 : 1;
        }
      }

      assertThat(count).isEqualTo(ROWS);
      assertThat(sum).isEqualTo(ROWS * (ROWS + 1) / 2);
      assertThat(wrongNotes).isZero();
      assertThat(Sql.rows(connection, "SELECT MAX(source_rows) FROM sys.dm_pdw_exec_requests"))
          .containsExactly(Long.toString(ROWS));
    }
  }
}
