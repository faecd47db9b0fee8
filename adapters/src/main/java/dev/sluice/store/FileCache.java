package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Local copies of remote files, by version: whole ones, and extracts that a format makes from parts
 * of them.
 *
 * <p>A file in use has a name in the spill folder, and one in the cache folder too if it fits. The
 * two are hard links, so emptying the cache does not disturb a running statement.
 */
public final class FileCache {
  private final Path spill;
  private final CacheFolder kept;
  private final Map<String, Copy> copies = new ConcurrentHashMap<>();
  private final RangeCopier copier = new RangeCopier();

  /** Fills a new file. */
  public interface Content {
    void write(FileChannel file, RangeCopier copier) throws IOException;
  }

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

    public byte[] read(long offset, int length) {
      try (InputStream file = Files.newInputStream(path)) {
        file.skipNBytes(offset);
        return file.readNBytes(length);
      } catch (IOException e) {
        throw StoreErrors.cacheFailure(e);
      }
    }

    @Override
    public void close() {
      if (open.getAndSet(false)) {
        release(name);
      }
    }
  }

  /** A file that its maker writes, and that no one else sees unless it is kept. */
  public final class Draft implements AutoCloseable {
    private final String name;
    private final Path path;

    private Draft(String name) {
      this.name = name;
      this.path = partial(name);
    }

    public Path path() {
      return path;
    }

    /** Puts the whole file in the cache. False if there is no room. */
    public boolean keep() throws IOException {
      return kept.offer(name, path, Files.size(path));
    }

    @Override
    public void close() {
      CacheFolder.delete(path);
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
    List<RangeCopier.Piece> whole = List.of(new RangeCopier.Piece(0, entry.size(), 0));
    return lease(
        name(store, entry),
        size -> size == entry.size(),
        (file, ranges) -> ranges.copy(store, entry, whole, file, context),
        context);
  }

  /**
   * Makes an extract of the file, unless it is cached or another statement is doing so.
   *
   * @param label tells the file's extracts apart, in letters and digits
   */
  public Lease leaseExtract(
      ObjectStore store,
      ObjectStore.Entry entry,
      String label,
      Content content,
      ScanContext context) {
    return lease(name(store, entry) + CacheFolder.EXTRACT + label, size -> true, content, context);
  }

  /** The file's cached extracts, by label. Any may vanish before it is opened. */
  public Map<String, Path> extracts(ObjectStore store, ObjectStore.Entry entry) {
    return kept.withPrefix(name(store, entry) + CacheFolder.EXTRACT);
  }

  /** Gives up an extract that is damaged, or that another has made needless. */
  public void dropExtract(ObjectStore store, ObjectStore.Entry entry, String label) {
    kept.drop(name(store, entry) + CacheFolder.EXTRACT + label);
  }

  public long capacity() {
    return kept.capacity();
  }

  /** Begins a file under a name of the caller's, which is a SHA-256 digest in hex. */
  public Draft draft(String name) throws IOException {
    CacheFolder.createPrivate(spill);
    return new Draft(name);
  }

  /** A file that was kept as a {@link #draft}, if it is still there. */
  public Optional<Lease> leaseIfKept(String name, ScanContext context) {
    if (kept.find(name, size -> true).isEmpty()) {
      return Optional.empty();
    }
    Content gone =
        (file, ranges) -> {
          throw new NoSuchFileException(name);
        };
    try {
      return Optional.of(lease(name, size -> true, gone, context));
    } catch (SluiceException justDeleted) {
      context.checkCancelled();
      return Optional.empty();
    }
  }

  private Path partial(String name) {
    return spill.resolve(name + "-" + UUID.randomUUID() + CacheFolder.PARTIAL);
  }

  private Lease lease(String name, LongPredicate isWhole, Content content, ScanContext context) {
    Copy copy = copies.compute(name, (unused, held) -> join(held == null ? new Copy() : held));
    try {
      Parallel.acquire(copy.turn, context);
      try {
        if (copy.path == null || !Files.exists(copy.path)) {
          copy.path = obtain(name, isWhole, content);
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
      Optional<Path> cached = kept.find(name, size -> size == entry.size());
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
            remote, entry.size(), partial(name), whole -> kept.offer(name, whole, entry.size()));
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

  private Path obtain(String name, LongPredicate isWhole, Content content) {
    Path own = spill.resolve(name);
    try {
      CacheFolder.createPrivate(spill);
      Files.deleteIfExists(own);
      Optional<Path> cached = kept.find(name, isWhole);
      if (cached.isPresent() && CacheFolder.link(own, cached.get())) {
        return own;
      }
      if (cached.isPresent() && Files.exists(cached.get())) {
        return cached.get();
      }
      try (FileChannel file =
          FileChannel.open(own, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        content.write(file, copier);
      }
      kept.offer(name, own, Files.size(own));
      return own;
    } catch (IOException e) {
      throw StoreErrors.cacheFailure(e);
    }
  }

  private static String name(ObjectStore store, ObjectStore.Entry entry) {
    String identity = String.join("\0", store.scope(), entry.key(), entry.version());
    return Hashing.sha256().hashString(identity, UTF_8).toString();
  }
}
