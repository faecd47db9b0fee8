package dev.sluice.wire;

/** What a request asks for. Each is described as its payload, then that of its reply. */
public enum Operation {
  /**
   * User, password, optional database; the session token and the server's release. An empty user
   * means that the password is a bearer token.
   */
  OPEN,
  /** Nothing; the reply of the lane's latest request. */
  POLL,
  PING,
  CLOSE,
  /** Execution id, timeout seconds, max rows, fetch size, SQL, parameters; {@link Event}s. */
  EXECUTE,
  /**
   * Execution id, timeout seconds, then entries, each a true, optional SQL (absent: as before) and
   * parameters, then a false; {@link Event}s with one count for each entry.
   */
  BATCH,
  /** Execution id, whether to skip the rest of the current rows; {@link Event}s. */
  CONTINUE,
  /** Execution id. */
  CANCEL,
  /** Execution id. Frees an execution that has not reached its end. */
  RELEASE,
  /** SQL; its parameters and its columns, both as lists of {@link ColumnInfo}. */
  DESCRIBE,
  SET_DATABASE,
  SET_SCHEMA,
  SET_AUTO_COMMIT,
  SET_READ_ONLY,
  COMMIT,
  ROLLBACK
}
