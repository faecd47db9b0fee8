package dev.sluice.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import java.util.List;

/** The files that a table's location selected at one moment. */
record Snapshot(FileTable table, ObjectStore store, List<ObjectStore.Entry> files) {
  String version() {
    Hasher digest = Hashing.sha256().newHasher();
    for (ObjectStore.Entry file : files) {
      digest.putString(describe(file) + '\0' + file.version() + '\0', UTF_8);
    }
    return digest.hash().toString();
  }

  /** Blobs need no second look: each read of one was conditional on its version. */
  void verifyUnchanged() {
    if (store instanceof LocalStore local) {
      files.forEach(local::verifyUnchanged);
    }
  }

  String describe(ObjectStore.Entry file) {
    return store.describe(file.key());
  }

  Partitions partitions() {
    return new Partitions(table, store, files);
  }
}
