package dev.sluice.copy;

import java.util.concurrent.atomic.AtomicInteger;

/** One statement's dealings with columnar copies. Thread-safe. */
public final class CopyUse {
  private final AtomicInteger read = new AtomicInteger();
  private final AtomicInteger made = new AtomicInteger();
  private volatile long lastProgress;

  /** How many files it read from copies that already existed. */
  public int read() {
    return read.get();
  }

  public int made() {
    return made.get();
  }

  void countRead() {
    read.incrementAndGet();
  }

  void countMade() {
    made.incrementAndGet();
  }

  /** Tells those who wait for its copies that it is still at work. */
  void noteProgress() {
    lastProgress = System.nanoTime();
  }

  long idleNanos() {
    return System.nanoTime() - lastProgress;
  }
}
