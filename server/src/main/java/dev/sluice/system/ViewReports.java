package dev.sluice.system;

import dev.sluice.catalog.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What only the running gateway knows about materialized views, and the views that show it. */
public interface ViewReports {
  /** Whether a view's rows could be read now. */
  enum State {
    FRESH,
    STALE,
    DISABLED,
    /** Its query no longer binds, or its tables cannot be reached. */
    UNUSABLE
  }

  /**
   * One materialized view, as of now.
   *
   * @param reason why it is stale or unusable
   * @param rows null if it is not built
   * @param lastRefresh FULL or INCREMENTAL
   */
  record Status(
      View view,
      State state,
      @Nullable String reason,
      @Nullable Long rows,
      @Nullable Instant built,
      long hits,
      boolean refreshing,
      @Nullable String lastRefresh,
      @Nullable String lastError) {}

  /** A view to create, and the recent requests that it would have answered. */
  record Proposal(String statement, long requests, Duration time) {}

  Status status(View view);

  List<Proposal> proposals(int databaseId);
}
