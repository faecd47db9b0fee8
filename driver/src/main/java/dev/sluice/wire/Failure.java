package dev.sluice.wire;

/** An error as it travels: a number, an SQLSTATE and a message, and never a stack trace. */
public final class Failure {
  public static final Failure UNKNOWN_SESSION =
      new Failure(
          0,
          "08003",
          "The server no longer knows this connection: it was restarted, or the connection was closed, killed or idle for too long. Connect again.");

  public final int number;
  public final String sqlState;
  public final String message;

  public Failure(int number, String sqlState, String message) {
    this.number = number;
    this.sqlState = sqlState;
    this.message = message;
  }

  public static Failure read(WireInput in) {
    return new Failure(in.readInt(), in.readString(), in.readString());
  }

  public WireOutput write(WireOutput out) {
    return out.writeInt(number).writeString(sqlState).writeString(message);
  }
}
