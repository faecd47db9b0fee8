package dev.sluice.accelerate;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.access.Requirement;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Standing;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.parse.TSqlParser;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Parsed scripts by their text, and planned queries by their place in a script. A plan is taken out
 * while a statement uses it, so no two threads share one. Thread-safe.
 */
public final class PlanCache {
  /** In characters of SQL, of which a tree or a plan takes some hundred times as many bytes. */
  private static final int SCRIPTS_SIZE = 256 << 10;

  private static final int LONGEST_SCRIPT = SCRIPTS_SIZE / 8;

  /** In columns and operations. */
  private static final int PLANS_SIZE = 200_000;

  private static final int SMALLEST_PLAN = 200;

  /**
   * All that binding a query depends on, but for the catalog, parameters and variables.
   *
   * @param query equal only to the same place in the same parsed script
   */
  public record Key(
      SqlNode query, int databaseId, String schema, Standing user, int dateFirst, long maxRows) {}

  /**
   * A plan, with the rest of what it was made from.
   *
   * @param values of the parameters and variables that it read, by index
   * @param requirements to be checked before every run
   */
  public record Entry(
      PlannedQuery query,
      Catalog catalog,
      Map<Integer, RexNode> values,
      List<Requirement> requirements) {}

  private final Cache<String, Script> scripts =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(SCRIPTS_SIZE)
          .<String, Script>weigher((sql, script) -> sql.length())
          .build();

  private final Cache<Key, Entry> plans =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(PLANS_SIZE)
          .<Key, Entry>weigher((key, entry) -> SMALLEST_PLAN + entry.query().size())
          .build();

  private final Cache<String, List<List<@Nullable Object>>> constants =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(PLANS_SIZE)
          .<String, List<List<@Nullable Object>>>weigher(
              (digest, rows) -> SMALLEST_PLAN + Arrays.deepToString(rows.get(0).toArray()).length())
          .build();

  /** Only scripts that hold a query are kept. */
  public Script parse(String sql) {
    Script script = scripts.getIfPresent(sql);
    if (script == null) {
      script = TSqlParser.parse(sql);
      if (sql.length() <= LONGEST_SCRIPT
          && script.statements().stream()
              .anyMatch(parsed -> parsed.statement() instanceof Statement.Query)) {
        scripts.put(sql, script);
      }
    }
    return script;
  }

  /** The function gives the present value of a parameter or variable. */
  public Optional<Entry> take(Key key, Catalog catalog, IntFunction<RexNode> values) {
    return Optional.ofNullable(plans.asMap().remove(key))
        .filter(entry -> entry.catalog().equals(catalog))
        .filter(
            entry ->
                entry.values().entrySet().stream()
                    .allMatch(read -> read.getValue().equals(values.apply(read.getKey()))));
  }

  /** Once the statement has done with the plan. */
  public void give(Key key, Entry entry) {
    if (entry.query().isRepeatable()) {
      // What Calcite remembers of the nodes that each run adds would pile up.
      entry.query().bound().plan().getCluster().invalidateMetadataQuery();
      plans.put(key, entry);
    }
  }

  /**
   * The rows of a plan that reads no table. A single row is kept, since pruning files asks for the
   * same constants on each run of a query, even one that the result cache then answers.
   */
  public Optional<List<List<@Nullable Object>>> constants(
      RelNode plan, Supplier<Optional<List<List<@Nullable Object>>>> evaluate) {
    if (!Plans.isDeterministic(plan)) {
      return evaluate.get();
    }
    String digest = PlanDigest.of(plan);
    List<List<@Nullable Object>> known = constants.getIfPresent(digest);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<List<List<@Nullable Object>>> rows = evaluate.get();
    rows.filter(all -> all.size() == 1).ifPresent(one -> constants.put(digest, one));
    return rows;
  }

  public void clear() {
    constants.invalidateAll();
    scripts.invalidateAll();
    plans.invalidateAll();
  }
}
