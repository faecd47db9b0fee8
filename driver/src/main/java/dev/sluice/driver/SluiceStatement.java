package dev.sluice.driver;

import org.jspecify.annotations.Nullable;

/** What a statement offers beyond JDBC. Reach it with {@code unwrap(SluiceStatement.class)}. */
public interface SluiceStatement {
  /** Sets who hears of long-running work; null for nobody. */
  void setProgressListener(@Nullable ProgressListener listener);
}
