package dev.sluice.format.text;

import dev.sluice.scan.RejectedRow;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a run of one file's rows.
 *
 * @param firstRow how many of the file's rows come before it
 * @param rejected by position in the run
 * @param firstRejection explains the file's first rejected row, once it has been met
 * @param missingFields names the fields that no row of the file has had so far; null if none
 * @param last whether the file ends here
 */
record Stretch(
    long firstRow,
    int rows,
    BitSet rejected,
    List<RejectedRow> rejects,
    @Nullable String firstRejection,
    @Nullable String missingFields,
    boolean last) {}
