package dev.sluice.admission;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;

/**
 * How much the gateway takes on.
 *
 * @param running statements at work
 * @param waiting statements in the queue
 * @param queueTimeout how long one may wait there
 * @param openRequests scripts that are running, or whose results are not read to the end
 */
public record LoadLimits(
    Quota running, Quota waiting, Duration queueTimeout, Quota connections, Quota openRequests) {
  /** Several for each processor, since a statement often waits for a source. */
  private static final int TURNS = Math.max(8, 2 * Runtime.getRuntime().availableProcessors());

  public static final LoadLimits DEFAULT =
      new LoadLimits(
          Quota.leavingRoom(TURNS),
          Quota.leavingRoom(1000),
          Duration.ofMinutes(30),
          Quota.leavingRoom(2000),
          Quota.leavingRoom(2000));

  /** The most of something, in all and for one login. */
  public record Quota(int total, int perUser) {
    /** One user may take three quarters, so that others still get in. */
    public static Quota leavingRoom(int total) {
      return new Quota(total, total - total / 4);
    }

    /**
     * Fails if one more would be too many.
     *
     * @param what is counted, in the plural
     * @param option of {@code serve}, without its dashes and {@code max-}
     */
    public void checkRoom(int all, int own, String what, String option) {
      if (own >= perUser) {
        throw refusal("A login may have at most %s %s".formatted(perUser, what), "user-" + option);
      }
      if (all >= total) {
        throw refusal("The gateway takes at most %s %s".formatted(total, what), option);
      }
    }

    private static SluiceException refusal(String limit, String option) {
      return new SluiceException(
          ErrorCode.BUSY,
          "%s. Try again when some have ended, or have --max-%s raised.".formatted(limit, option));
    }
  }
}
