package dev.sluice.store;

import java.nio.file.Path;

/**
 * A store that also takes new files. It never overwrites one, and never shows part of one. {@link
 * Publication} makes many files appear together.
 */
public interface WritableStore extends ObjectStore {
  /** A file that is in the store, but not yet under its key. Cancelling stops neither method. */
  interface Staged {
    /** Puts the whole file under its key, or returns false if the key is taken. */
    boolean commit();

    /** Frees what was staged. A committed file stays. */
    void discard();
  }

  /** Uploads a local file, which the caller may delete once this returns. */
  Staged stage(String key, Path content);

  /** Deletes the file, if there is one. It works after the statement has been cancelled too. */
  void delete(String key);

  /** Stages and commits one file. False if the key is taken. */
  default boolean create(String key, Path content) {
    Staged staged = stage(key, content);
    try {
      return staged.commit();
    } finally {
      staged.discard();
    }
  }
}
