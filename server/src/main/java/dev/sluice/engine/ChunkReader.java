package dev.sluice.engine;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;

/** A running query's rows, a chunk at a time, or less where its values are large. */
final class ChunkReader implements RowReader {
  private static final long BATCH_BYTES = 4L << 20;

  /** A row is copied several times on its way out, and must leave room for other statements. */
  private static final long LARGEST_ROW_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 16, 512L << 20);

  private final DuckDBPreparedStatement statement;
  private final DuckDBChunkedResult result;
  private final ScanFunction.Registrations scans;
  private final EngineConnection connection;
  private int chunkRows;
  private int position;

  ChunkReader(
      DuckDBPreparedStatement statement,
      DuckDBChunkedResult result,
      ScanFunction.Registrations scans,
      EngineConnection connection) {
    this.statement = statement;
    this.result = result;
    this.scans = scans;
    this.connection = connection;
  }

  @Override
  public boolean read(RowBatch batch) {
    return connection.reading(() -> fill(batch));
  }

  @Override
  public void close() {
    chunkRows = position;
    try (scans) {
      statement.close();
    } catch (SQLException e) {
      throw connection.fail(e);
    }
  }

  private boolean fill(RowBatch batch) throws SQLException {
    while (position == chunkRows) {
      if (!result.nextChunk()) {
        DuckDbInternals.checkError(result);
        return false;
      }
      chunkRows = Math.toIntExact(result.chunk().rowCount());
      position = 0;
    }
    List<VectorReader> columns = new ArrayList<>();
    for (int i = 0; i < batch.columnCount(); i++) {
      columns.add(new VectorReader(result.chunk().vector(i), position, batch.column(i)));
    }
    int rows = rowsThatFit(columns);
    columns.forEach(column -> column.copy(rows));
    batch.addRows(rows);
    position += rows;
    return true;
  }

  private int rowsThatFit(List<VectorReader> columns) {
    int rows = chunkRows - position;
    long bytes = textBytes(columns, rows);
    while (bytes > BATCH_BYTES && rows > 1) {
      rows /= 2;
      bytes = textBytes(columns, rows);
    }
    if (bytes > LARGEST_ROW_BYTES) {
      throw new SluiceException(
          ErrorCode.OUT_OF_RESOURCES,
          "A row of the result takes %s MB, and the gateway's heap allows %s MB. Select less of its long values, or start the gateway with a larger -Xmx."
              .formatted(bytes >> 20, LARGEST_ROW_BYTES >> 20));
    }
    return rows;
  }

  private static long textBytes(List<VectorReader> columns, int rows) {
    return columns.stream().mapToLong(column -> column.textBytes(rows)).sum();
  }
}
