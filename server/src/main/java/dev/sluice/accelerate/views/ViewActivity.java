package dev.sluice.accelerate.views;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What has happened to one view since the gateway started. Thread-safe. */
public final class ViewActivity {
  /** A refresh that fails is not tried again for so many times as long as it took. */
  private static final int PAUSE_FACTOR = 10;

  /** Held by whatever replaces the view's build. */
  final Semaphore turn = new Semaphore(1);

  private final AtomicLong hits = new AtomicLong();
  private boolean refreshing;
  private long pausedUntil = System.nanoTime();
  private @Nullable String lastRefresh;
  private @Nullable String lastError;

  public void hit() {
    hits.incrementAndGet();
  }

  public long hits() {
    return hits.get();
  }

  public synchronized boolean isRefreshing() {
    return refreshing;
  }

  /** FULL or INCREMENTAL. */
  public synchronized @Nullable String lastRefresh() {
    return lastRefresh;
  }

  public synchronized @Nullable String lastError() {
    return lastError;
  }

  public synchronized void refreshed(boolean incremental) {
    lastRefresh = incremental ? "INCREMENTAL" : "FULL";
    lastError = null;
  }

  /** False if a refresh is under way, or failed too recently. */
  synchronized boolean beginRefresh() {
    if (refreshing || System.nanoTime() - pausedUntil < 0) {
      return false;
    }
    refreshing = true;
    return true;
  }

  synchronized void failed(String problem, Duration took) {
    lastError = problem;
    pausedUntil = System.nanoTime() + took.toNanos() * PAUSE_FACTOR;
  }

  synchronized void endRefresh() {
    refreshing = false;
  }
}
