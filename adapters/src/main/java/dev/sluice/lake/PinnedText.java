package dev.sluice.lake;

import dev.sluice.scan.Scan;

/** A pinned table of delimited text, which Java reads. */
public non-sealed interface PinnedText extends PinnedTable {
  /** A scan for one mention of the table. */
  Scan newScan();
}
