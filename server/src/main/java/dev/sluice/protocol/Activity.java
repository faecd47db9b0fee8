package dev.sluice.protocol;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Tells whether a session or cursor has been abandoned. One with work running never is. */
final class Activity {
  static final Duration CURSOR_IDLE_LIMIT = Duration.ofMinutes(30);
  static final Duration SESSION_IDLE_LIMIT = Duration.ofHours(4);

  private final InstantSource clock;
  private final AtomicInteger running = new AtomicInteger();
  private volatile Instant lastUsed;

  Activity(InstantSource clock) {
    this.clock = clock;
    this.lastUsed = clock.instant();
  }

  void touch() {
    lastUsed = clock.instant();
  }

  <T> T during(Supplier<T> work) {
    running.incrementAndGet();
    try {
      return work.get();
    } finally {
      touch();
      running.decrementAndGet();
    }
  }

  boolean isIdleFor(Duration limit) {
    return running.get() == 0 && lastUsed.plus(limit).isBefore(clock.instant());
  }
}
