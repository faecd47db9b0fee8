package dev.sluice.lake;

import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.scan.Scan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Whole local Parquet files of one schema. A needed column that is neither stored nor among a
 * file's constants is NULL there.
 *
 * @param width how many top-level columns the files have
 * @param stored the needed columns that the files hold, by index
 * @param constants for each file, the needed columns that have one value in it
 * @param deleted the rows to leave out, as two bigints: the file's index and the row's, from 0
 * @param decoded the files' rows, where the engine cannot read them: the stored columns in their
 *     inferred types, then the same two bigints
 */
public record FileGroup(
    List<Path> files,
    int width,
    SortedMap<Integer, StoredColumn> stored,
    List<Map<Integer, Optional<Object>>> constants,
    @Nullable Scan deleted,
    @Nullable Scan decoded) {}
