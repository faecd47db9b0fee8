package dev.sluice.wire;

/** What happened in an execution. A reply lists events up to a MORE, an END or a FAILURE. */
public enum Event {
  /** A statement changed this many rows. */
  COUNT,
  /** Rows begin: whether theirs is the script's last statement, and their columns. */
  COLUMNS,
  /** A {@link Chunk}. */
  ROWS,
  /** Every row was sent, or the client asked to skip the rest. */
  END_OF_ROWS,
  /** An SQLSTATE and a message. */
  WARNING,
  /** The client should CONTINUE. */
  MORE,
  /** The script is over and the server has freed it. */
  END,
  /** A {@link Failure} ended the script, and the server has freed it. */
  FAILURE
}
