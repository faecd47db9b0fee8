package dev.sluice.session;

import com.google.common.math.LongMath;
import dev.sluice.accelerate.Accelerator;
import dev.sluice.sql.ast.Statement;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.math.RoundingMode;
import java.util.List;

/** The DBCC commands about the caches. */
final class DbccCommands {
  private static final List<String> SPACE_COLUMNS =
      List.of("reserved_space", "data_space", "index_space", "unused_space");

  private DbccCommands() {}

  static Result run(Statement.Dbcc command, Accelerator caches, int databaseId, StatementRun run) {
    return switch (command) {
      case DROPRESULTSETCACHE -> {
        caches.results().clear(databaseId);
        yield new Result.Count(0);
      }
      case FREEPROCCACHE -> {
        caches.plans().clear();
        yield new Result.Count(0);
      }
      case SHOWRESULTCACHESPACEUSED -> {
        long kilobytes =
            LongMath.divide(caches.results().bytesUsed(databaseId), 1024, RoundingMode.UP);
        yield Cursor.listed(
            SPACE_COLUMNS.stream().map(name -> new Column(name, DataType.BIGINT, false)).toList(),
            List.of(List.of(kilobytes, kilobytes, 0L, 0L)),
            run);
      }
    };
  }
}
