package dev.sluice.lake;

import dev.sluice.copy.CopyUse;
import dev.sluice.copy.TablePart;
import dev.sluice.need.Need;
import dev.sluice.scan.Scan;
import java.util.List;

/** A pinned table of delimited text or JSON. */
public non-sealed interface PinnedText extends PinnedTable {
  /** A scan for one mention of the table. */
  Scan newScan(Need need);

  /**
   * The same rows in the same order, from columnar copies where it can. It makes those it lacks.
   */
  List<TablePart> parts(Need need, CopyUse use);
}
