package dev.sluice.copy;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** A gateway's copies, and who is making which. Thread-safe. */
public final class CopyStore {
  private static final Logger LOG = LoggerFactory.getLogger(CopyStore.class);

  /** A statement that records nothing for this long is waiting for its client, or for us. */
  private static final Duration STALL = Duration.ofSeconds(1);

  private static final Duration POLL = Duration.ofMillis(20);
  private static final int SHARE_OF_HEAP = 4;
  private static final int SIZES_KEPT = 10_000;

  /** The sole right to make a copy. */
  record Claim(String name, CopyUse owner, CountDownLatch released) {}

  private final FileCache cache;
  private final Map<String, Claim> claims = new ConcurrentHashMap<>();
  private final AtomicLong freeMemory =
      new AtomicLong(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP);

  private final Cache<String, Long> sizes =
      CacheBuilder.newBuilder().maximumSize(SIZES_KEPT).build();
  private final Supplier<Boolean> hasCodec = Suppliers.memoize(CopyStore::loadCodec);

  public CopyStore(FileCache cache) {
    this.cache = cache;
  }

  long capacity() {
    return cache.capacity();
  }

  /**
   * A copy can be larger than its text, and one that did not fit should not be made in vain again.
   */
  void rememberSize(Claim claim, long atLeast) {
    sizes.put(claim.name(), atLeast);
  }

  long expectedSize(String name, long textSize) {
    return Objects.requireNonNullElse(sizes.getIfPresent(name), textSize);
  }

  /** The caller closes its lease. */
  Optional<Copy> find(String name, ScanContext context) {
    Optional<FileCache.Lease> lease = cache.leaseIfKept(name, context);
    Optional<Copy> copy = lease.flatMap(Copy::open);
    if (copy.isEmpty()) {
      lease.ifPresent(FileCache.Lease::close);
    }
    return copy;
  }

  /**
   * Claims a copy, once another statement's claim has ended. Empty if that one has stalled, or
   * lasts past the deadline.
   *
   * @param deadline as {@link System#nanoTime} counts
   */
  Optional<Claim> claim(String name, CopyUse use, long deadline, ScanContext context) {
    if (!hasCodec.get()) {
      return Optional.empty();
    }
    Claim own = new Claim(name, use, new CountDownLatch(1));
    use.noteProgress();
    for (Claim other = claims.putIfAbsent(name, own);
        other != null;
        other = claims.putIfAbsent(name, own)) {
      if (other.owner().equals(use)
          || other.owner().idleNanos() > STALL.toNanos()
          || System.nanoTime() - deadline > 0) {
        return Optional.empty();
      }
      context.checkCancelled();
      if (Uninterruptibles.awaitUninterruptibly(other.released(), POLL)) {
        use.noteProgress();
      }
    }
    return Optional.of(own);
  }

  void release(Claim claim) {
    claims.remove(claim.name(), claim);
    claim.released().countDown();
  }

  FileCache.Draft draft(Claim claim) throws IOException {
    return cache.draft(claim.name());
  }

  /** Whether all recordings together may hold so many more bytes. */
  boolean reserveMemory(long bytes) {
    return freeMemory.getAndUpdate(free -> free >= bytes ? free - bytes : free) >= bytes;
  }

  void releaseMemory(long bytes) {
    freeMemory.addAndGet(bytes);
  }

  /** Snappy loads through the thread's class loader, which the engine's threads lack. */
  private static boolean loadCodec() {
    try {
      return Snappy.maxCompressedLength(1) > 0;
    } catch (SnappyError | LinkageError e) {
      LOG.warn("No columnar copies will be made, since Snappy did not load: {}", e.toString());
      return false;
    }
  }
}
