package dev.sluice.plan;

import dev.sluice.lake.Share;
import dev.sluice.lake.Volume;
import java.util.Locale;

/** What pruning left of a table, as EXPLAIN ANALYZE shows it. */
final class ShareText {
  private ShareText() {}

  static String of(Share share) {
    Volume table = share.table();
    Volume left = share.left();
    long pruned = table.bytes() == 0 ? 0 : 100 * (table.bytes() - left.bytes()) / table.bytes();
    return String.format(
        Locale.ROOT,
        "Left after pruning: %,d of %,d files, %,d of %,d bytes (%d%% pruned)%s%s",
        left.files(),
        table.files(),
        left.bytes(),
        table.bytes(),
        pruned,
        share.rows().isPresent()
            ? String.format(Locale.ROOT, ", %,d rows", share.rows().getAsLong())
            : "",
        table.isComplete() ? "" : "; other folders were not even listed");
  }
}
