package dev.sluice.engine;

import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import java.sql.SQLException;
import java.util.function.Function;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;

/** A running query's rows, a chunk at a time. */
final class ChunkReader implements RowReader {
  private final DuckDBPreparedStatement statement;
  private final DuckDBChunkedResult result;
  private final ScanFunction.Registrations scans;
  private final Function<Exception, SluiceException> onFailure;

  ChunkReader(
      DuckDBPreparedStatement statement,
      DuckDBChunkedResult result,
      ScanFunction.Registrations scans,
      Function<Exception, SluiceException> onFailure) {
    this.statement = statement;
    this.result = result;
    this.scans = scans;
    this.onFailure = onFailure;
  }

  @Override
  public boolean read(RowBatch batch) {
    try {
      while (result.nextChunk()) {
        int rows = Math.toIntExact(result.chunk().rowCount());
        if (rows > 0) {
          for (int i = 0; i < batch.columnCount(); i++) {
            new VectorReader(result.chunk().vector(i), batch.column(i)).copy(rows);
          }
          batch.addRows(rows);
          return true;
        }
      }
      DuckDbInternals.checkError(result);
      return false;
    } catch (SQLException | RuntimeException e) {
      throw onFailure.apply(e);
    }
  }

  @Override
  public void close() {
    try (scans) {
      statement.close();
    } catch (SQLException e) {
      throw onFailure.apply(e);
    }
  }
}
