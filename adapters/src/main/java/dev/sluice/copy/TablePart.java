package dev.sluice.copy;

import dev.sluice.scan.Scan;
import java.nio.file.Path;
import java.util.List;

/** Some of a text table's files, next to each other in its order. */
public sealed interface TablePart {
  /** Java reads them. */
  record Scanned(Scan scan) implements TablePart {}

  /** Parquet files with the table's columns, each of which casts to its declared type. */
  record Copied(List<Path> files) implements TablePart {}
}
