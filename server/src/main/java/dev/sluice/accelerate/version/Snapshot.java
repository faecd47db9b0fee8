package dev.sluice.accelerate.version;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.LocalTable;
import dev.sluice.engine.EngineConnection;
import dev.sluice.lake.PinnedTable;
import dev.sluice.sql.algebra.NamedTable;
import java.util.Optional;
import java.util.function.Function;

/** The data as one statement sees it. Each answer holds for the rows that the statement reads. */
public interface Snapshot {
  Catalog catalog();

  /** Empty if a commit to the table may or may not be in the snapshot. */
  Optional<String> versionOf(LocalTable table);

  /** For its versions alone. */
  PinnedTable pin(NamedTable.Content files);

  /** Reads the engine's own database. */
  <T> T read(Function<EngineConnection, T> step);
}
