package dev.sluice.plan.remote;

import static java.util.Objects.requireNonNull;

/** Says why a step must stay in the gateway. It is an expected outcome, so it has no trace. */
public final class Unsendable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unsendable(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
