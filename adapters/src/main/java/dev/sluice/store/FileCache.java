package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.scan.ScanContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Whole local copies of remote files, by version.
 *
 * <p>A file in use has a name in the spill folder, and one in the cache folder too if it fits. The
 * two are hard links, so emptying the cache does not disturb a running statement.
 */
public final class FileCache {
  private static final int RANGE_BYTES = 4 << 20;
  private static final int RANGES_AT_ONCE = 12;

  private final Path spill;
  private final CacheFolder kept;
  private final Map<String, Copy> copies = new ConcurrentHashMap<>();
  private final Semaphore ranges = new Semaphore(RANGES_AT_ONCE, true);

  /** A file that statements hold or wait for. */
  private static final class Copy {
    private final Semaphore turn = new Semaphore(1);
    private int leases;
    private @Nullable Path path;
  }

  /** A whole file, which stays until the lease is closed. */
  public final class Lease implements AutoCloseable {
    private final String name;
    private final Path path;
    private final AtomicBoolean open = new AtomicBoolean(true);

    private Lease(String name, Path path) {
      this.name = name;
      this.path = path;
    }

    public Path path() {
      return path;
    }

    @Override
    public void close() {
      if (open.getAndSet(false)) {
        release(name);
      }
    }
  }

  public FileCache(Path cacheFolder, Path spillFolder, long capacity) {
    spill = spillFolder.toAbsolutePath().resolve("downloads");
    try {
      kept = new CacheFolder(cacheFolder.toAbsolutePath(), capacity, copies::containsKey);
      CacheFolder.filesIn(spill).forEach(CacheFolder::delete);
    } catch (IOException e) {
      throw StoreErrors.cacheFailure(e);
    }
  }

  /** Downloads the file, unless it is cached or another statement is doing so. */
  public Lease lease(ObjectStore store, ObjectStore.Entry entry, ScanContext context) {
    String name = name(store, entry);
    Copy copy = copies.compute(name, (unused, held) -> join(held == null ? new Copy() : held));
    try {
      Parallel.acquire(copy.turn, context);
      try {
        if (copy.path == null || !Files.exists(copy.path)) {
          copy.path = obtain(name, store, entry, context);
        }
        return new Lease(name, copy.path);
      } finally {
        copy.turn.release();
      }
    } catch (RuntimeException e) {
      release(name);
      throw e;
    }
  }

  /** Streams the file from the cache, or else from the store, caching it if read to its end. */
  public InputStream open(ObjectStore store, ObjectStore.Entry entry) {
    String name = name(store, entry);
    try {
      Optional<Path> cached = kept.find(name, entry.size());
      if (cached.isPresent()) {
        return Files.newInputStream(cached.get());
      }
    } catch (IOException e) {
      return new EntryStream(store, entry);
    }
    InputStream remote = new EntryStream(store, entry);
    return entry.size() > kept.capacity()
        ? remote
        : new RecordingStream(
            remote,
            entry.size(),
            spill.resolve(name + "-" + UUID.randomUUID() + CacheFolder.PARTIAL),
            whole -> kept.offer(name, whole, entry.size()));
  }

  private static Copy join(Copy copy) {
    copy.leases++;
    return copy;
  }

  private void release(String name) {
    copies.computeIfPresent(
        name,
        (unused, copy) -> {
          if (--copy.leases > 0) {
            return copy;
          }
          CacheFolder.delete(spill.resolve(name));
          return null;
        });
  }

  private Path obtain(
      String name, ObjectStore store, ObjectStore.Entry entry, ScanContext context) {
    Path own = spill.resolve(name);
    try {
      CacheFolder.createPrivate(spill);
      Files.deleteIfExists(own);
      Optional<Path> cached = kept.find(name, entry.size());
      if (cached.isPresent() && CacheFolder.link(own, cached.get())) {
        return own;
      }
      if (cached.isPresent() && Files.exists(cached.get())) {
        return cached.get();
      }
      try (FileChannel file =
          FileChannel.open(own, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        List<Long> offsets =
            LongStream.iterate(0, at -> at < entry.size(), at -> at + RANGE_BYTES).boxed().toList();
        Parallel.map(offsets, context, offset -> copyRange(store, entry, offset, file, context));
      }
    } catch (IOException e) {
      throw StoreErrors.cacheFailure(e);
    }
    kept.offer(name, own, entry.size());
    return own;
  }

  private int copyRange(
      ObjectStore store,
      ObjectStore.Entry entry,
      long offset,
      FileChannel file,
      ScanContext context) {
    Parallel.acquire(ranges, context);
    try {
      ByteBuffer range = ByteBuffer.allocate((int) Math.min(RANGE_BYTES, entry.size() - offset));
      store.read(entry, offset, range);
      range.flip();
      while (range.hasRemaining()) {
        file.write(range, offset + range.position());
      }
      return range.limit();
    } catch (IOException e) {
      throw StoreErrors.cacheFailure(e);
    } finally {
      ranges.release();
    }
  }

  private static String name(ObjectStore store, ObjectStore.Entry entry) {
    String identity = String.join("\0", store.scope(), entry.key(), entry.version());
    return Hashing.sha256().hashString(identity, UTF_8).toString();
  }
}
