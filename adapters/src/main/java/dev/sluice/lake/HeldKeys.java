package dev.sluice.lake;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.Parallel;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the partition keys that every file under a folder of that key holds as a column too. For
 * those the files' own values count; for all others the folders' do. So one file that lacks a key
 * proves that folders may be pruned by it, whatever the unread files hold. Thread-safe.
 */
final class HeldKeys {
  private static final int KEPT = 4096;
  private static final int EXAMINED_AT_ONCE = 32;

  private record Question(FileTable table, String version) {}

  private final Cache<Question, Set<Integer>> answers =
      CacheBuilder.newBuilder().maximumSize(KEPT).build();

  /**
   * The keys, by column index.
   *
   * @param columnsIn gives the columns that the only file of a listing holds
   */
  Set<Integer> of(
      Snapshot snapshot, Function<Snapshot, Set<Integer>> columnsIn, ScanContext context) {
    Set<Integer> keys = snapshot.partitions().keyColumns();
    if (keys.isEmpty() || snapshot.table().format() instanceof FileEncoding.Json) {
      return Set.of();
    }
    List<ObjectStore.Entry> samples =
        keys.stream()
            .flatMap(
                key -> firstUnder(key, snapshot).or(() -> firstUnder(key, snapshot.all())).stream())
            .distinct()
            .toList();
    if (lacked(snapshot.withFiles(samples), columnsIn, context).containsAll(keys)) {
      return Set.of();
    }
    Snapshot whole = snapshot.all();
    return Set.copyOf(
        Sets.difference(whole.partitions().keyColumns(), lacked(whole, columnsIn, context)));
  }

  private static Optional<ObjectStore.Entry> firstUnder(int key, Snapshot snapshot) {
    return snapshot.files().stream()
        .filter(file -> snapshot.partitions().keysOf(file).contains(key))
        .findFirst();
  }

  /** The keys that some file's folders have, and the file does not. */
  private Set<Integer> lacked(
      Snapshot listing, Function<Snapshot, Set<Integer>> columnsIn, ScanContext context) {
    Question question = new Question(listing.table(), listing.version());
    Set<Integer> known = answers.getIfPresent(question);
    if (known != null) {
      return known;
    }
    Set<Integer> lacked = new HashSet<>();
    for (List<ObjectStore.Entry> some : Lists.partition(listing.files(), EXAMINED_AT_ONCE)) {
      Parallel.map(some, context, file -> lackedBy(file, listing, columnsIn))
          .forEach(lacked::addAll);
      if (lacked.containsAll(listing.partitions().keyColumns())) {
        break;
      }
    }
    answers.put(question, Set.copyOf(lacked));
    return lacked;
  }

  private static Set<Integer> lackedBy(
      ObjectStore.Entry file, Snapshot listing, Function<Snapshot, Set<Integer>> columnsIn) {
    try {
      return Sets.difference(
          listing.partitions().keysOf(file), columnsIn.apply(listing.withFiles(List.of(file))));
    } catch (SluiceException e) {
      if (e.code() != ErrorCode.BAD_FILE) {
        throw e;
      }
      // A damaged file has no say. The statements that read it report it.
      return Set.of();
    }
  }
}
