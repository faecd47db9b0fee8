package dev.sluice.cluster;

import dev.sluice.error.SluiceException;

/** A cluster gave no rows, though the gateway itself might. None of the result has been used. */
public final class ClusterFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What a statement can do about it. */
  public enum Kind {
    /** What was registered no longer holds, and has been given up. Planning again may succeed. */
    OUTDATED,
    /** Trino would not compute this query, or one of its values, as the gateway does. */
    DECLINED,
    /** The cluster does not see the files that were pinned. */
    FILES_UNSEEN,
    UNAVAILABLE
  }

  private final Kind kind;
  private final SluiceException failure;

  ClusterFailure(Kind kind, SluiceException failure) {
    super(failure.problem(), failure, false, false);
    this.kind = kind;
    this.failure = failure;
  }

  public Kind kind() {
    return kind;
  }

  public SluiceException failure() {
    return failure;
  }
}
