package dev.sluice.store;

import java.time.Duration;

/**
 * The sizes and waits of requests to remote stores.
 *
 * @param pageSize the most names to ask for at once; S3 gives 1,000 at most
 * @param firstPause before the second try; each later pause is twice the last
 * @param longestPause a store that asks for a longer one is not tried again
 */
record StoreLimits(
    int pageSize,
    int blockBytes,
    Duration connectTimeout,
    Duration silenceTimeout,
    Duration firstPause,
    Duration longestPause) {
  static final StoreLimits DEFAULT =
      new StoreLimits(
          5000,
          8 << 20,
          Duration.ofSeconds(3),
          Duration.ofSeconds(10),
          Duration.ofMillis(200),
          Duration.ofSeconds(30));
}
