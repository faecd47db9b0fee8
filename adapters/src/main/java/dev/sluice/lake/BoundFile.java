package dev.sluice.lake;

import dev.sluice.format.parquet.ParquetFile;
import dev.sluice.format.parquet.StoredColumn;
import java.util.Map;
import java.util.Optional;

/**
 * A Parquet file, and where it has each of the table's columns, by index: stored or constant. One
 * that is neither is NULL there.
 */
record BoundFile(
    DataFile data,
    ParquetFile file,
    Map<Integer, StoredColumn> stored,
    Map<Integer, Optional<Object>> constants) {}
