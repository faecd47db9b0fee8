package dev.sluice.sql.bind;

import dev.sluice.sql.algebra.NamedTable;
import java.util.List;

/**
 * What a COPY INTO reads.
 *
 * @param fields for each column that is loaded, the index of the files' column that it takes
 */
public record LoadedFiles(NamedTable.Files files, List<Integer> fields) {}
