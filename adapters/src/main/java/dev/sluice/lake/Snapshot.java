package dev.sluice.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.need.Condition;
import dev.sluice.need.Facts;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files that a table's location selected at one moment.
 *
 * @param listed all that was listed, before a condition left out files
 * @param heldKeys see {@link HeldKeys}
 * @param whole if a condition left out files or folders, lists them all
 */
record Snapshot(
    FileTable table,
    ObjectStore store,
    List<ObjectStore.Entry> files,
    Volume listed,
    Partitions partitions,
    Set<Integer> heldKeys,
    @Nullable Supplier<Snapshot> whole) {
  /** The files whose paths allow the condition. Folders that rule it out are not listed. */
  static Snapshot of(
      FileTable table,
      ObjectStore store,
      Condition condition,
      Listings listings,
      ScanContext context) {
    context.checkCancelled();
    Partitions partitions = new Partitions(table, store, context);
    AtomicBoolean skipped = new AtomicBoolean();
    Function<TableLocation, List<ObjectStore.Entry>> select =
        location ->
            location.select(
                store,
                folder -> {
                  boolean wanted =
                      !condition.canPrune()
                          || condition.mayHold(Facts.of(partitions.valuesUnder(location, folder)));
                  skipped.compareAndSet(false, !wanted);
                  return wanted;
                },
                context);
    Supplier<List<ObjectStore.Entry>> list =
        () ->
            TableLocation.of(table).stream().map(select).flatMap(List::stream).distinct().toList();
    List<ObjectStore.Entry> listed = listings.known(table).orElseGet(list);
    // Reading every path now reports a bad one, and finds all the keys.
    listed.forEach(partitions::ownValuesOf);
    if (!condition.canPrune()) {
      listings.keep(table, listed);
    }
    List<ObjectStore.Entry> files =
        condition.select(listed, file -> Facts.of(partitions.ownValuesOf(file)));
    Supplier<Snapshot> whole =
        skipped.get() || files.size() < listed.size()
            ? Suppliers.memoize(() -> of(table, store, Condition.always(), listings, context))
            : null;
    return new Snapshot(
        table, store, files, Volume.of(listed, !skipped.get()), partitions, Set.of(), whole);
  }

  Snapshot withFiles(List<ObjectStore.Entry> some) {
    return new Snapshot(table, store, some, listed, partitions, heldKeys, null);
  }

  Snapshot withHeldKeys(Set<Integer> keys) {
    return new Snapshot(table, store, files, listed, partitions, keys, whole);
  }

  /** The keys for which a file's folders give the value, even if the file holds the column. */
  Set<Integer> keysGivenTo(ObjectStore.Entry file) {
    return Set.copyOf(Sets.difference(partitions.keysOf(file), heldKeys));
  }

  /** The part of a condition that paths can answer. */
  Condition forPaths(Condition condition) {
    return Collections.disjoint(heldKeys, condition.columns())
        ? condition
        : condition.map(
            leaf ->
                Collections.disjoint(heldKeys, leaf.columns()) ? leaf : new Condition.Unknown());
  }

  /** With the files that a condition left out. */
  Snapshot all() {
    return whole == null ? this : whole.get();
  }

  String version() {
    Hasher digest = Hashing.sha256().newHasher();
    for (ObjectStore.Entry file : files) {
      digest.putString(describe(file) + '\0' + file.version() + '\0', UTF_8);
    }
    new TreeSet<>(heldKeys).forEach(digest::putInt);
    return digest.hash().toString();
  }

  /** A key that other files' folders bring, or that they lack, can change how this one is read. */
  String versionOf(ObjectStore.Entry file) {
    return DataFile.digest(
        describe(file),
        file.version(),
        new TreeSet<>(partitions.keyColumns()),
        new TreeSet<>(heldKeys));
  }

  Snapshot only(Set<String> fileVersions) {
    List<ObjectStore.Entry> kept =
        files.stream().filter(file -> fileVersions.contains(versionOf(file))).toList();
    return new Snapshot(table, store, kept, listed, partitions, heldKeys, this::all);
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
}
