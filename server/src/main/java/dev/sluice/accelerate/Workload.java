package dev.sluice.accelerate;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.accelerate.rewrite.Demand;
import java.time.Duration;
import java.util.List;

/** The groupings that recent queries computed from their tables, for proposing views. */
public final class Workload {
  private static final int REMEMBERED_PLANS = 200;

  private record Key(String user, int databaseId, String plan) {}

  private final Cache<Key, List<Demand>> recent =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(REMEMBERED_PLANS).build();

  /** On the thread that holds the query. */
  public void add(String user, int databaseId, PlannedQuery query, Duration took) {
    if (!query.demands().isEmpty()) {
      recent
          .asMap()
          .compute(
              new Key(user, databaseId, query.digest()),
              (key, earlier) ->
                  (earlier == null ? query.demands() : earlier)
                      .stream().map(demand -> demand.plus(took)).toList());
    }
  }

  /** Only the user's own, since a proposal quotes the queries that it serves. */
  public List<Demand> of(String user, int databaseId) {
    return recent.asMap().entrySet().stream()
        .filter(each -> each.getKey().user().equals(user))
        .filter(each -> each.getKey().databaseId() == databaseId)
        .flatMap(each -> each.getValue().stream())
        .toList();
  }
}
