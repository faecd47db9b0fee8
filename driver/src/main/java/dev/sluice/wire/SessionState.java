package dev.sluice.wire;

/** What a statement such as USE can change. Every reply carries it. */
public final class SessionState {
  /** Rises with each reply, since replies on different lanes can be read out of order. */
  public final long version;

  public final String user;
  public final String database;
  public final String schema;
  public final boolean autoCommit;
  public final boolean readOnly;

  public SessionState(
      long version,
      String user,
      String database,
      String schema,
      boolean autoCommit,
      boolean readOnly) {
    this.version = version;
    this.user = user;
    this.database = database;
    this.schema = schema;
    this.autoCommit = autoCommit;
    this.readOnly = readOnly;
  }

  public static SessionState read(WireInput in) {
    return new SessionState(
        in.readLong(),
        in.readString(),
        in.readString(),
        in.readString(),
        in.readBoolean(),
        in.readBoolean());
  }

  public WireOutput write(WireOutput out) {
    out.writeLong(version).writeString(user).writeString(database).writeString(schema);
    return out.writeBoolean(autoCommit).writeBoolean(readOnly);
  }
}
