package dev.sluice.accelerate.results;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.accelerate.version.TableVersion;
import dev.sluice.error.Warning;
import dev.sluice.scan.BatchFile;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.RowReader;
import java.io.File;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whole results on disk, each under its plan and the versions of its tables. Thread-safe. */
public final class ResultCache {
  private static final Duration UNUSED_LIFE = Duration.ofDays(2);

  /** No one result may take more of the cache than one part in this many. */
  private static final int LARGEST_SHARE = 16;

  /** The least that an entry, or a rejected row in it, counts for. This bounds their memory too. */
  private static final int BLOCK_BYTES = 16 << 10;

  /** What is asked for. Two requests with equal keys have the same answer. */
  public record Key(int databaseId, String plan, Map<String, TableVersion> versions) {}

  /**
   * What a statement told its client beside the rows.
   *
   * @param readAt when the oldest rows that it used were read from their databases
   */
  public record Remarks(Instant readAt, List<Warning> warnings, List<RejectedRow> rejected) {}

  /** A stored result, opened. */
  public record Hit(RowReader rows, Remarks remarks) {}

  private record Slot(int databaseId, String plan) {}

  /** The file is null for a result that proved too large to keep. */
  private record Entry(Key key, @Nullable Path file, long bytes, Remarks remarks) {}

  private final Path folder;
  private final long largestResult;
  private final Clock clock;
  private final Cache<Slot, Entry> entries;
  private final Map<Key, Computation> computing = new ConcurrentHashMap<>();

  /** The folder is emptied, since local tables' versions need not survive a restart. */
  public ResultCache(Path folder, long capacity, Clock clock) {
    this.folder = folder;
    this.largestResult = capacity / LARGEST_SHARE;
    this.clock = clock;
    entries =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(capacity / BLOCK_BYTES)
            .<Slot, Entry>weigher(
                (slot, entry) ->
                    (int) (entry.bytes() / BLOCK_BYTES) + 1 + entry.remarks().rejected().size())
            .expireAfterAccess(UNUSED_LIFE)
            .<Slot, Entry>removalListener(removed -> delete(requireNonNull(removed.getValue())))
            .build();
    Stream.ofNullable(folder.toFile().listFiles()).flatMap(Stream::of).forEach(File::delete);
  }

  /** The stored result, unless it is older than the databases that it read allow. */
  public Optional<Hit> find(Key key, Duration allowedAge) {
    return entry(key)
        .filter(entry -> age(entry).compareTo(allowedAge) < 0)
        .flatMap(
            entry ->
                Optional.ofNullable(entry.file())
                    .filter(file -> file.toFile().length() == entry.bytes())
                    .flatMap(BatchFile::open)
                    .map(rows -> new Hit(rows, entry.remarks())));
  }

  public boolean isTooLarge(Key key) {
    return entry(key).filter(entry -> entry.file() == null).isPresent();
  }

  /**
   * Takes the turn to compute a result, which the caller must close. Empty after waiting for
   * another statement that was computing it: look again.
   */
  public Optional<Computation> takeTurn(Key key, Runnable checkCancelled) {
    Computation own = new Computation(this, key, folder.resolve(UUID.randomUUID().toString()));
    Computation other = computing.putIfAbsent(key, own);
    if (other == null) {
      return Optional.of(own);
    }
    other.awaitUnlessIdle(checkCancelled);
    computing.remove(key, other);
    return Optional.empty();
  }

  public void clear(int databaseId) {
    entries.asMap().keySet().removeIf(slot -> slot.databaseId() == databaseId);
  }

  public long bytesUsed(int databaseId) {
    return entries.asMap().values().stream()
        .filter(entry -> entry.key().databaseId() == databaseId)
        .mapToLong(Entry::bytes)
        .sum();
  }

  long largestResult() {
    return largestResult;
  }

  void store(Key key, @Nullable Path file, long bytes, Remarks remarks) {
    entries.put(new Slot(key.databaseId(), key.plan()), new Entry(key, file, bytes, remarks));
  }

  void ended(Key key, Computation computation) {
    computing.remove(key, computation);
  }

  private Optional<Entry> entry(Key key) {
    return Optional.ofNullable(entries.getIfPresent(new Slot(key.databaseId(), key.plan())))
        .filter(entry -> entry.key().equals(key));
  }

  /** After the clock was set back, the age is not known. */
  private Duration age(Entry entry) {
    return Duration.between(entry.remarks().readAt(), clock.instant()).abs();
  }

  private static void delete(Entry entry) {
    Optional.ofNullable(entry.file()).map(Path::toFile).ifPresent(File::delete);
  }
}
