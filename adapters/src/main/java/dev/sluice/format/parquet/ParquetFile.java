package dev.sluice.format.parquet;

import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import java.util.Collections;
import java.util.Set;

/** One version of a Parquet file, whose footer has been read. */
public record ParquetFile(ObjectStore store, ObjectStore.Entry entry, Footer footer) {
  /** A blob of at most this size is fetched whole, in one request. */
  static final int SMALL = 16 << 10;

  /** Whether all of it is on the server's disk, so that nothing is gained by reading parts. */
  public boolean isAtHand() {
    return store instanceof LocalStore || entry.size() <= SMALL;
  }

  /** Whether the engine is to be given the whole file for these columns, rather than a slice. */
  public boolean isReadWhole(Set<Integer> columns) {
    return isAtHand() && Collections.disjoint(footer.hindrances().misleading(), columns);
  }

  /** Up to so many bytes, where the file has them. */
  byte[] read(long offset, long length) {
    if (offset < 0 || offset >= entry.size() || length <= 0) {
      throw Footer.damaged(footer.file(), null);
    }
    return ParquetCache.bytes(
        store, entry, offset, Math.toIntExact(Math.min(length, entry.size() - offset)));
  }
}
