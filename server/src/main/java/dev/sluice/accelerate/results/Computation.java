package dev.sluice.accelerate.results;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.scan.BatchWriter;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement's turn at computing a result. It is stored only if read to its end. */
public final class Computation implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Computation.class);

  /** Nobody waits longer than this for a statement whose own client has stopped reading. */
  private static final Duration LONGEST_IDLE = Duration.ofMillis(250);

  private static final Duration POLL = Duration.ofMillis(20);

  private final ResultCache cache;
  private final ResultCache.Key key;
  private final Path file;
  private final CountDownLatch ended = new CountDownLatch(1);
  private @Nullable BatchWriter writer;
  private boolean stored;

  /** Runs while the statement waits for its client. Guarded by itself. */
  private final Stopwatch idle = Stopwatch.createUnstarted();

  Computation(ResultCache cache, ResultCache.Key key, Path file) {
    this.cache = cache;
    this.key = key;
    this.file = file;
  }

  /**
   * The same rows, copied as they pass.
   *
   * @param remarks asked for after the last row; empty if the result must not be stored
   */
  public RowReader recording(RowReader rows, Supplier<Optional<ResultCache.Remarks>> remarks) {
    clock(Stopwatch::start);
    return new RowReader() {
      @Override
      public boolean read(RowBatch batch) {
        clock(Stopwatch::stop);
        boolean more = rows.read(batch);
        if (ended.getCount() > 0) {
          record(more ? batch : null, remarks);
        }
        clock(Stopwatch::start);
        return more;
      }

      @Override
      public void close() {
        Computation.this.close();
        rows.close();
      }
    };
  }

  @Override
  public void close() {
    if (ended.getCount() == 0) {
      return;
    }
    try {
      if (writer != null && !stored) {
        // Deleted first, since closing fails on a full disk.
        try (BatchWriter partial = writer) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      LOG.warn("A part of a result could not be deleted: {}", e.toString());
    } finally {
      cache.ended(key, this);
      ended.countDown();
    }
  }

  void awaitUnlessIdle(Runnable checkCancelled) {
    while (clock(Stopwatch::elapsed).compareTo(LONGEST_IDLE) < 0
        && !Uninterruptibles.awaitUninterruptibly(ended, POLL)) {
      checkCancelled.run();
    }
  }

  @CanIgnoreReturnValue
  private <T> T clock(Function<Stopwatch, T> step) {
    synchronized (idle) {
      return step.apply(idle);
    }
  }

  /** Null ends the result. A cache that cannot be written never fails the query. */
  private void record(@Nullable RowBatch batch, Supplier<Optional<ResultCache.Remarks>> remarks) {
    try {
      if (writer == null) {
        Files.createDirectories(file.getParent());
        writer = new BatchWriter(Files.newOutputStream(file));
      }
      if (batch == null) {
        writer.finish();
        writer.close();
        long bytes = writer.bytes();
        Optional<ResultCache.Remarks> said = remarks.get();
        said.ifPresent(all -> cache.store(key, file, bytes, all));
        stored = said.isPresent();
      } else if (writer.bytes() + batch.bytes() > cache.largestResult()) {
        cache.store(key, null, 0, new ResultCache.Remarks(Instant.EPOCH, List.of(), List.of()));
      } else {
        writer.write(batch);
        return;
      }
    } catch (IOException e) {
      LOG.warn("A result could not be cached: {}", e.toString());
    }
    close();
  }
}
