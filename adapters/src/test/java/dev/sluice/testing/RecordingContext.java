package dev.sluice.testing;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.ScanContext;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** A statement that remembers what it is told. */
public final class RecordingContext implements ScanContext {
  public final AtomicLong bytesFetched = new AtomicLong();
  public final AtomicLong sourceRows = new AtomicLong();
  public final Queue<RejectedRow> rejectedRows = new ConcurrentLinkedQueue<>();
  public final List<String> warnings = new CopyOnWriteArrayList<>();

  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

  public void cancel() {
    cancelled.complete(true);
  }

  @Override
  public void checkCancelled() {
    if (cancelled.isDone()) {
      throw new SluiceException(ErrorCode.CANCELLED, "Cancelled.");
    }
  }

  @Override
  public void onCancel(Runnable action) {
    cancelled.thenRun(action);
  }

  @Override
  public void addBytesFetched(long bytes) {
    bytesFetched.addAndGet(bytes);
  }

  @Override
  public void addSourceRows(long rows) {
    sourceRows.addAndGet(rows);
  }

  @Override
  public void reject(RejectedRow row) {
    rejectedRows.add(row);
  }

  @Override
  public void warn(Warning warning) {
    warnings.add(warning.message());
  }
}
