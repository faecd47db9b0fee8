package dev.sluice.protocol;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Tells whether a session or cursor has been abandoned. */
public final class Activity {
  static final Duration CURSOR_IDLE_LIMIT = Duration.ofMinutes(30);
  static final Duration SESSION_IDLE_LIMIT = Duration.ofHours(4);

  /** Rounds of the reaper, for work that a live client asks about all the time. */
  public static final int POLLED_WORK_ROUNDS = 3;

  /** The same for work that a live client may leave alone. */
  static final int UNPOLLED_WORK_ROUNDS = 30;

  private final InstantSource clock;
  private final AtomicInteger silentRounds = new AtomicInteger();
  private final AtomicInteger running = new AtomicInteger();
  private volatile Instant lastUsed;

  public Activity(InstantSource clock) {
    this.clock = clock;
    this.lastUsed = clock.instant();
  }

  /** The client was heard from, or answered. */
  public void touch() {
    silentRounds.set(0);
    lastUsed = clock.instant();
  }

  <T> T during(Supplier<T> work) {
    touch();
    running.incrementAndGet();
    try {
      return work.get();
    } finally {
      touch();
      running.decrementAndGet();
    }
  }

  /**
   * Whether work has run for so many rounds with no word from its client. Each call is a round.
   * They are counted rather than timed, so that a machine that wakes from sleep reaps nothing.
   */
  boolean runsUnheardFor(int rounds) {
    return running.get() > 0 && silentRounds.incrementAndGet() >= rounds;
  }

  public boolean isIdleFor(Duration limit) {
    return running.get() == 0 && lastUsed.plus(limit).isBefore(clock.instant());
  }
}
