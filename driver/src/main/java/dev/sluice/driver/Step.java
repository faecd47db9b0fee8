package dev.sluice.driver;

import dev.sluice.wire.Chunk;
import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.Failure;
import java.util.List;

/** Something that an execution reported, waiting for its turn to be read. */
abstract class Step {
  private Step() {}

  /** A statement changed rows. */
  static final class Count extends Step {
    final long rows;

    Count(long rows) {
      this.rows = rows;
    }
  }

  /** A statement's rows begin. */
  static final class Header extends Step {
    final boolean isLastStatement;
    final List<ColumnInfo> columns;

    Header(boolean isLastStatement, List<ColumnInfo> columns) {
      this.isLastStatement = isLastStatement;
      this.columns = columns;
    }
  }

  static final class Rows extends Step {
    final Chunk chunk;

    Rows(Chunk chunk) {
      this.chunk = chunk;
    }
  }

  static final class EndOfRows extends Step {}

  static final class Failed extends Step {
    final Failure failure;

    Failed(Failure failure) {
      this.failure = failure;
    }
  }
}
