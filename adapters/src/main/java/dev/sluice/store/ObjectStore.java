package dev.sluice.store;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * Files under {@link Keys keys}. Every read names a version, so no reader can see parts of two.
 * Thread-safe. Failures are {@code SluiceException}s, after whatever retries the store allows.
 */
public interface ObjectStore {
  /**
   * One version of one file.
   *
   * @param modifiedMillis from 1970; 0 if it is not known
   */
  record Entry(String key, long size, String version, long modifiedMillis) {
    public Entry(String key, long size, String version) {
      this(key, size, version, 0);
    }
  }

  /** Steers a listing. Paths are counted from the folder being listed. */
  interface Selector {
    /** Asked only about folders whose parent was entered. */
    boolean enters(String folder);

    /** Asked only about files whose folder was entered. */
    boolean takes(String file);
  }

  /** Empty if the key names nothing, or a folder. */
  Optional<Entry> find(String key);

  /** The selected files in key order, or empty if there is no such folder. */
  Optional<List<Entry>> list(String folder, Selector selector);

  /** Fills the buffer, or fails with SOURCE_CHANGED if this version is gone. */
  void read(Entry entry, long offset, ByteBuffer target);

  /** Fails with SOURCE_CHANGED if a file, which is not empty, is no longer at this version. */
  default void verifyUnchanged(Entry entry) {
    read(entry, 0, ByteBuffer.allocate(1));
  }

  /** Fails unless the store answers and lets us read at the key, where nothing need exist. */
  void checkAccess(String key);

  /** The key as a URL for messages. */
  String describe(String key);

  /**
   * Names this store and the rights that it was opened with, and holds no secret. Caches key on it,
   * so that what one credential fetched is never served to another.
   */
  String scope();
}
