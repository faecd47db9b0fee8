package dev.sluice.cluster;

import static java.util.Objects.requireNonNull;

import dev.sluice.type.Column;

/** Says why a table must be read in the gateway. It is an expected outcome, so it has no trace. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unreadable(Column column, String problem) {
    super("column " + column.name() + " " + problem, null, false, false);
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
