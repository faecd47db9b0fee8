package dev.sluice.driver;

import dev.sluice.wire.Chunk;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where a result set gets its rows. */
interface RowSource {
  /** For results that the driver knows to be empty. */
  RowSource EMPTY =
      new RowSource() {
        @Override
        public @Nullable Chunk nextChunk() {
          return null;
        }

        @Override
        public void checkNotCancelled() {}

        @Override
        public void closeRows() {}
      };

  /** At least one more row, or null once the server has vouched that all were sent. */
  @Nullable Chunk nextChunk() throws SQLException;

  void checkNotCancelled() throws SQLException;

  void closeRows() throws SQLException;
}
