package dev.sluice.audit;

import java.time.Duration;

/** How much of the trail is kept. Past either bound, its oldest files are deleted. */
public record Retention(long bytes, Duration age) {
  public static final Retention DEFAULT = new Retention(1L << 30, Duration.ofDays(90));
}
