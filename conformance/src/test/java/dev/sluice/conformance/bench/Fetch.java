package dev.sluice.conformance.bench;

import dev.sluice.testing.GatewayProcess;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LongSummaryStatistics;
import java.util.Objects;

/**
 * What reading a whole result with {@code getObject} found.
 *
 * @param checksum of the values' hash codes, whatever the order of the rows
 */
record Fetch(long rows, long checksum) {
  private static final int ROWS_BETWEEN_SAMPLES = 250_000;

  static Fetch of(Connection connection, String query, int fetchSize) throws SQLException {
    return of(connection, query, fetchSize, () -> {});
  }

  private static Fetch of(Connection connection, String query, int fetchSize, Runnable sample)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setFetchSize(fetchSize);
      ResultSet result = statement.executeQuery();
      int width = result.getMetaData().getColumnCount();
      long rows = 0;
      long checksum = 0;
      while (result.next()) {
        for (int column = 1; column <= width; column++) {
          checksum += (long) column * Objects.hashCode(result.getObject(column));
        }
        if (++rows % ROWS_BETWEEN_SAMPLES == 0) {
          sample.run();
        }
      }
      return new Fetch(rows, checksum);
    }
  }

  /** Given a URL and a query, prints the rows, the checksum and the most heap that was live. */
  public static void main(String[] arguments) throws SQLException {
    LongSummaryStatistics live = new LongSummaryStatistics();
    Runnable sample =
        () -> {
          System.gc();
          live.accept(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        };
    try (Connection connection =
        DriverManager.getConnection(arguments[0], "admin", GatewayProcess.PASSWORD)) {
      Fetch fetch = of(connection, arguments[1], 0, sample);
      sample.run();
      System.out.println(fetch.rows + " " + fetch.checksum + " " + live.getMax());
    }
  }
}
