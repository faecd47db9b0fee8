package dev.sluice.security;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits how often one client may guess at one name's password. Each client has its own allowance,
 * so a stranger cannot use up a user's, and names that do not exist have one too. Thread-safe.
 */
final class LoginThrottle {
  static final int FREE_FAILURES = 10;

  /** After the free ones, one more is allowed in each such time. */
  static final Duration FAILURE_COST = Duration.ofSeconds(15);

  private static final Duration ALLOWANCE = FAILURE_COST.multipliedBy(FREE_FAILURES - 1);

  /** The name is hashed, since it may be very long, or be a password typed in the wrong place. */
  private record Key(String client, HashCode name) {}

  private static final class Failures {
    Instant paidOff = Instant.EPOCH;
    @Nullable HashCode lastWrong;
  }

  private final InstantSource clock;
  private final LoadingCache<Key, Failures> failures =
      CacheBuilder.newBuilder()
          .maximumSize(100_000)
          .expireAfterAccess(ALLOWANCE.plus(FAILURE_COST))
          .build(CacheLoader.from(Failures::new));

  LoginThrottle(InstantSource clock) {
    this.clock = clock;
  }

  /**
   * Runs the check, unless the allowance is used up. Then the right password is refused too, or
   * guessing could go on.
   *
   * @param guess the same wrong one again costs nothing, so that a pool with an old password does
   *     not keep out its neighbours
   */
  boolean attempt(String client, String name, HashCode guess, BooleanSupplier check) {
    HashCode nameKey = Hashing.sha256().hashUnencodedChars(name.toLowerCase(Locale.ROOT));
    Failures past = failures.getUnchecked(new Key(client, nameKey));
    // One at a time, so that guesses sent together are counted, and a new pool is hashed once.
    synchronized (past) {
      if (guess.equals(past.lastWrong)) {
        return false;
      }
      Instant now = clock.instant();
      Duration wait = Duration.between(now.plus(ALLOWANCE), past.paidOff);
      if (wait.compareTo(Duration.ZERO) > 0) {
        throw new SluiceException(
            ErrorCode.LOGIN_FAILED,
            "Too many failed logins for this name. Try again in %s seconds."
                .formatted(wait.plusMillis(999).toSeconds()));
      }
      // Charged first: a check that is refused as busy has still shown the guess to be unlikely.
      Instant before = past.paidOff;
      past.paidOff = (before.isAfter(now) ? before : now).plus(FAILURE_COST);
      if (check.getAsBoolean()) {
        past.paidOff = before;
        return true;
      }
      past.lastWrong = guess;
      return false;
    }
  }
}
