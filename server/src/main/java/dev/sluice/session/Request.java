package dev.sluice.session;

import java.time.Duration;
import java.util.List;

/**
 * A script to run.
 *
 * @param parameters one for each {@code ?}
 * @param maxRows the most rows of each result; 0 for all
 * @param timeout for each outermost statement with all that runs inside it, counting time spent
 *     working and not time waiting for the client to fetch; zero for none
 * @param mayBeResent true for a client without request ids, which is refused statements that could
 *     apply twice
 */
public record Request(
    String sql, List<Parameter> parameters, long maxRows, Duration timeout, boolean mayBeResent) {

  public static Request of(String sql) {
    return new Request(sql, List.of(), 0, Duration.ZERO, false);
  }

  /** Leaves out the text, which may hold a secret. */
  @Override
  public String toString() {
    return "Request";
  }
}
