package dev.sluice.lake;

import dev.sluice.store.ObjectStore;
import java.util.List;

/**
 * Some files, and how many of their bytes are meant.
 *
 * @param isComplete false if folders were passed over unlisted, so that there may be more
 */
public record Volume(long files, long bytes, boolean isComplete) {
  static Volume of(List<ObjectStore.Entry> files, boolean isComplete) {
    return new Volume(
        files.size(), files.stream().mapToLong(ObjectStore.Entry::size).sum(), isComplete);
  }
}
