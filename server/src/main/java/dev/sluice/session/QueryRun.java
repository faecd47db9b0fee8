package dev.sluice.session;

import com.google.common.base.Stopwatch;
import dev.sluice.accelerate.PlannedQuery;
import dev.sluice.accelerate.results.Computation;
import dev.sluice.accelerate.results.ResultCache;
import dev.sluice.accelerate.results.Uncached;
import dev.sluice.accelerate.version.TableVersion;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Schema;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.script.Settings;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.system.ViewReports;
import dev.sluice.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** One run of a planned SELECT: from the result cache, or else from views and tables. */
final class QueryRun {
  /** How a query ran, and how many rows it gave. */
  record Analysis(List<String> lines, long rows) {}

  private final Services services;
  private final SessionState state;
  private final StatementRun run;
  private final Settings settings;
  private final Catalog catalog;
  private final QueryHints hints;
  private final PlannedQuery query;
  private final PlanRunner runner;
  private final ViewUse views;
  private final boolean hasWritten;

  QueryRun(
      Services services,
      SessionState state,
      StatementRun run,
      Settings settings,
      Catalog catalog,
      QueryHints hints,
      PlannedQuery query) {
    this.services = services;
    this.state = state;
    this.run = run;
    this.settings = settings;
    this.catalog = catalog;
    this.hints = hints;
    this.query = query;
    runner = new PlanRunner(services, state, run, catalog, hints, settings.accelerates());
    hasWritten = state.openTransaction().filter(Transaction::hasWritten).isPresent();
    views = new ViewUse(services, query, runner.data(), whyNoViews());
  }

  /** Empty if a local table was altered or dropped since the query was bound. */
  Optional<Result.Rows> result() {
    expectReads();
    return runner.data().isOutdatedFor(query.inputs().localTables())
        ? Optional.empty()
        : Optional.of(new Result.Rows(ResultColumn.of(query.bound()), new Cursor(run, rows())));
  }

  /** The plan as it would run, and what became of each view that shares a table with it. */
  List<String> preview() {
    runner.data().guard(query.bound().plan());
    runner.data().expectWhole(views.inputs());
    RelNode plan = runner.preview(views.rewrite());
    return withViewNotes(runner.describe(plan, false));
  }

  /** Computes the rows, whatever the result cache holds, and drops them. */
  Analysis analyze() {
    expectReads();
    RelNode plan = runner.optimizeExpected(readViews());
    long rows = 0;
    try (RowReader reader = runner.start(plan)) {
      for (RowBatch batch = new RowBatch(TSqlTypeFactory.columnTypes(plan.getRowType()));
          reader.read(batch);
          batch.clear()) {
        rows += batch.size();
      }
    }
    return new Analysis(withViewNotes(runner.describe(plan, true)), rows);
  }

  List<ViewReports.Proposal> proposals() {
    Schema home = catalog.find(Schema.class, settings.databaseId(), Schema.DEFAULT).orElseThrow();
    return new ViewBinding(services, state, run, catalog).propose(query.demands(), home);
  }

  private @Nullable String whyNoViews() {
    if (!settings.accelerates()) {
      return "the session has SET ACCELERATION OFF";
    }
    if (hints.expandViews()) {
      return "the query has OPTION (EXPAND VIEWS)";
    }
    return hasWritten ? "the transaction has written" : null;
  }

  private void expectReads() {
    runner.data().expectWhole(views.inputs());
    runner.data().expect(query.bound().plan());
  }

  private RowReader rows() {
    Set<Uncached> reasons = uncachedBecause();
    Optional<Map<String, TableVersion>> versions =
        reasons.isEmpty() ? query.inputs().versions(runner.data()) : Optional.empty();
    if (versions.isEmpty()) {
      run.record()
          .resultCacheHit(
              Uncached.code(reasons.isEmpty() ? Set.of(Uncached.CHANGING_DATA) : reasons));
      return compute();
    }
    return cachedRows(
        new ResultCache.Key(
            settings.databaseId(), query.digest() + " " + hints.maxRecursion(), versions.get()));
  }

  private Set<Uncached> uncachedBecause() {
    Set<Uncached> reasons = query.uncachedBecause(catalog);
    if (!catalog.get(Database.class, settings.databaseId()).cachesResults()) {
      reasons.add(Uncached.OFF_FOR_DATABASE);
    }
    if (!settings.cachesResults() || !settings.accelerates()) {
      reasons.add(Uncached.OFF_FOR_SESSION);
    }
    if (hasWritten) {
      reasons.add(Uncached.CHANGING_DATA);
    }
    return reasons;
  }

  private RowReader cachedRows(ResultCache.Key key) {
    ResultCache results = services.accelerator().results();
    Duration allowedAge = query.inputs().allowedAge(catalog);
    while (!results.isTooLarge(key)) {
      Optional<Computation> turn = run.mayWait(beforeWait -> results.takeTurn(key, beforeWait));
      turn.ifPresent(computation -> run.onEnd(computation::close));
      Optional<ResultCache.Hit> hit = results.find(key, allowedAge);
      if (hit.isPresent()) {
        turn.ifPresent(Computation::close);
        return replay(hit.get());
      }
      if (turn.isPresent()) {
        run.record().resultCacheHit(0);
        Instant start = services.clock().instant();
        return turn.get().recording(compute(), () -> remarks(start));
      }
    }
    run.record().resultCacheHit(Uncached.code(Set.of(Uncached.TOO_LARGE)));
    return compute();
  }

  private RowReader replay(ResultCache.Hit hit) {
    run.onEnd(hit.rows()::close);
    run.record().resultCacheHit(1);
    run.record().compiled();
    // Whoever computed the result may have been allowed to see more.
    hit.remarks().warnings().forEach(warning -> run.warn(Concealment.of(warning, run.record())));
    hit.remarks().rejected().forEach(row -> run.reject(Concealment.of(row, run.record())));
    return hit.rows();
  }

  /** Empty where a hit could not do all that the query did about its rejected rows. */
  private Optional<ResultCache.Remarks> remarks(Instant start) {
    return runner.data().wroteRejects()
        ? Optional.empty()
        : run.remarks().all(views.oldestRead(start));
  }

  private RowReader compute() {
    RelNode plan = readViews();
    if (settings.accelerates() && plan.equals(query.bound().plan())) {
      Stopwatch watch = Stopwatch.createStarted();
      int databaseId = settings.databaseId();
      run.onEnd(
          () ->
              services
                  .accelerator()
                  .workload()
                  .add(state.user(), databaseId, query, watch.elapsed()));
    }
    return runner.start(runner.optimizeExpected(query.bound().withPlan(plan).checkingLengths()));
  }

  private RelNode readViews() {
    RelNode rewritten = views.rewrite();
    views.report(run);
    return rewritten;
  }

  private List<String> withViewNotes(List<String> lines) {
    return views.withNotes(lines, state.guard(catalog, run).sight());
  }
}
