package dev.sluice.error;

/** Something the client should know about a statement that succeeded: a SQLWarning. */
public record Warning(String sqlState, String message) {
  /** The state of a script's own message, which warns of nothing. */
  public static final String PRINTED = "01M00";

  public static Warning printed(String message) {
    return new Warning(PRINTED, message);
  }
}
