package dev.sluice.sql.ast;

/** What an index was declared as. The constants' names are stored, so they never change. */
public enum IndexKind {
  PRIMARY_KEY,
  UNIQUE_CONSTRAINT,
  UNIQUE_INDEX,
  PLAIN,
  COLUMNSTORE;

  public boolean isUnique() {
    return isConstraint() || this == UNIQUE_INDEX;
  }

  public boolean isConstraint() {
    return this == PRIMARY_KEY || this == UNIQUE_CONSTRAINT;
  }
}
