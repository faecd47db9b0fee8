package dev.sluice.lake;

import dev.sluice.format.parquet.ColumnSource;
import java.nio.file.Path;
import java.util.List;

/**
 * Whole local Parquet files of one schema and one partition.
 *
 * @param columns one for each declared column, in order
 */
public record FileGroup(List<Path> files, List<ColumnSource> columns) {
  public FileGroup {
    files = List.copyOf(files);
    columns = List.copyOf(columns);
  }
}
