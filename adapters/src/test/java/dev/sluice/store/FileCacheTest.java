package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.RecordingContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
  @TempDir Path folder;

  private final RecordingContext context = new RecordingContext();
  private final PatternStore store = new PatternStore();

  /** Every file's byte at an offset is that offset modulo 251. */
  private static final class PatternStore implements ObjectStore {
    final AtomicLong bytesRead = new AtomicLong();
    volatile LongConsumer beforeRead = offset -> {};
    String scope = "first";

    @Override
    public void read(Entry entry, long offset, ByteBuffer target) {
      beforeRead.accept(offset);
      bytesRead.addAndGet(target.remaining());
      target.put(content(offset, target.remaining()));
    }

    @Override
    public Optional<Entry> find(String key) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<List<Entry>> list(String key, Selector selector) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void checkAccess(String key) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String describe(String key) {
      return key;
    }

    @Override
    public String scope() {
      return scope;
    }
  }

  private static byte[] content(long offset, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) ((offset + i) % 251);
    }
    return bytes;
  }

  private static ObjectStore.Entry file(String key, int size) {
    return new ObjectStore.Entry(key, size, "v1");
  }

  private FileCache cache(long capacity) {
    return new FileCache(folder.resolve("cache"), folder.resolve("spill"), capacity);
  }

  private List<Path> filesUnder(String name) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(path -> path.startsWith(folder.resolve(name)) && Files.isRegularFile(path))
          .toList();
    }
  }

  /** The bytes fetched in order to lease the file. */
  private long cost(FileCache cache, ObjectStore.Entry entry) throws IOException {
    long before = store.bytesRead.get();
    try (FileCache.Lease lease = cache.lease(store, entry, context)) {
      assertThat(Arrays.mismatch(Files.readAllBytes(lease.path()), content(0, (int) entry.size())))
          .isEqualTo(-1);
    }
    return store.bytesRead.get() - before;
  }

  @Test
  void aCopyServesOneVersionAndCredentialAcrossRestarts() throws IOException {
    assertThat(cost(cache(100), file("a", 10))).isEqualTo(10);
    assertThat(cost(cache(100), file("a", 10))).isZero();
    assertThat(cost(cache(100), new ObjectStore.Entry("a", 10, "v2"))).isEqualTo(10);
    store.scope = "second";
    assertThat(cost(cache(100), file("a", 10))).isEqualTo(10);
  }

  @Test
  void evictsTheLeastRecentlyUsed() throws IOException {
    FileCache cache = cache(20);
    for (String key : List.of("a", "b", "a", "c")) {
      cost(cache, file(key, 10));
    }
    assertThat(filesUnder("cache")).hasSize(2);
    assertThat(cost(cache, file("a", 10))).isZero();
    assertThat(cost(cache, file("b", 10))).isEqualTo(10);
  }

  @Test
  void leasesOverflowTheCacheAndOutliveItsDeletion() throws IOException {
    FileCache cache = cache(15);
    try (FileCache.Lease first = cache.lease(store, file("a", 10), context);
        FileCache.Lease second = cache.lease(store, file("b", 10), context)) {
      assertThat(filesUnder("cache")).hasSize(1);
      Files.delete(filesUnder("cache").get(0));
      Files.delete(folder.resolve("cache"));
      assertThat(List.of(first.path(), second.path()))
          .allSatisfy(path -> assertThat(path).hasBinaryContent(content(0, 10)));
    }
    assertThat(filesUnder("spill")).isEmpty();
    assertThat(cost(cache, file("a", 10))).isEqualTo(10);
    assertThat(cost(cache, file("a", 10))).isZero();
  }

  @Test
  void statementsShareOneDownloadEvenWithNoRoomToKeepIt() {
    FileCache cache = cache(0);
    List<FileCache.Lease> leases =
        Parallel.map(
            List.of(1, 2, 3, 4), context, i -> cache.lease(store, file("a", 9 << 20), context));
    assertThat(store.bytesRead).hasValue(9 << 20);
    leases.subList(0, 3).forEach(FileCache.Lease::close);
    assertThat(leases.get(3).path()).hasSize(9 << 20);
  }

  @Test
  void aFailedOrCancelledDownloadLeavesNothing() throws IOException {
    FileCache cache = cache(100 << 20);
    ObjectStore.Entry large = file("a", 9 << 20);
    store.beforeRead =
        offset -> {
          if (offset > 0) {
            throw StoreErrors.changed("a");
          }
        };
    assertFails(ErrorCode.SOURCE_CHANGED, () -> cache.lease(store, large, context));
    RecordingContext cancelled = new RecordingContext();
    store.beforeRead =
        offset -> {
          cancelled.cancel();
          Parallel.acquire(new Semaphore(0), context);
        };
    assertFails(ErrorCode.CANCELLED, () -> cache.lease(store, large, cancelled));
    assertThat(filesUnder("")).isEmpty();
    store.beforeRead = offset -> {};
    assertThat(cost(cache, large)).isEqualTo(large.size());
  }

  @Test
  void aStreamIsCachedOnlyIfReadToItsEnd() throws IOException {
    FileCache cache = cache(100 << 20);
    ObjectStore.Entry entry = file("a", 1 << 20);
    try (InputStream preview = cache.open(store, entry)) {
      assertThat(preview.readNBytes(10)).isEqualTo(content(0, 10));
    }
    assertThat(store.bytesRead.getAndSet(0)).isLessThan(entry.size() / 4);
    assertThat(filesUnder("")).isEmpty();
    for (int pass = 0; pass < 2; pass++) {
      try (InputStream whole = cache.open(store, entry)) {
        assertThat(whole.readAllBytes()).isEqualTo(content(0, 1 << 20));
      }
    }
    assertThat(store.bytesRead).hasValue(entry.size());
  }
}
