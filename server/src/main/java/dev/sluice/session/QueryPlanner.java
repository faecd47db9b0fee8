package dev.sluice.session;

import dev.sluice.accelerate.PlanCache;
import dev.sluice.accelerate.PlannedQuery;
import dev.sluice.accelerate.views.AskedFiles;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.script.Context;
import dev.sluice.script.Settings;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.BoundQuery;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Binds a SELECT and matches it with views, or finds that done in the plan cache. */
final class QueryPlanner {
  private final Services services;
  private final SessionState state;
  private final Request request;
  private final StatementRun run;
  private final Context context;
  private final IntFunction<RexNode> parameters;

  QueryPlanner(
      Services services,
      SessionState state,
      Request request,
      StatementRun run,
      Context context,
      IntFunction<RexNode> parameters) {
    this.services = services;
    this.state = state;
    this.request = request;
    this.run = run;
    this.context = context;
    this.parameters = parameters;
  }

  /** Plans the query again as often as another session alters a table under it. */
  Result.Rows result(Statement.Query query) {
    Optional<Result.Rows> rows = Optional.empty();
    while (rows.isEmpty()) {
      run.checkCancelled();
      rows = start(query).result();
    }
    return rows.get();
  }

  private QueryRun start(Statement.Query query) {
    Catalog catalog = state.catalog();
    QueryHints hints = QueryHints.of(query.hints());
    Guard guard = state.guard(catalog, run);
    PlannedQuery planned =
        context.settings().accelerates() && !hints.recompile()
            ? cached(query.query(), guard)
            : bind(query.query(), guard, request.maxRows(), parameters);
    return new QueryRun(services, state, run, context.settings(), catalog, hints, planned);
  }

  /** The query under an EXPLAIN, whose limit on rows is for the plan's lines. */
  QueryRun explain(Statement.Query query) {
    Catalog catalog = state.catalog();
    PlannedQuery planned =
        bind(query.query(), state.guard(catalog, run).explaining(), 0, parameters);
    return new QueryRun(
        services, state, run, context.settings(), catalog, QueryHints.of(query.hints()), planned);
  }

  private PlannedQuery cached(SqlNode query, Guard guard) {
    Catalog catalog = guard.catalog();
    Settings settings = context.settings();
    PlanCache plans = services.accelerator().plans();
    PlanCache.Key key =
        new PlanCache.Key(
            query,
            settings.databaseId(),
            settings.schema(),
            state.standing(settings.databaseId()),
            settings.dateFirst(),
            request.maxRows());
    Optional<PlanCache.Entry> found = plans.take(key, catalog, parameters);
    found.ifPresent(kept -> kept.requirements().forEach(guard::require));
    run.record().planCacheHit(found.isPresent());
    PlanCache.Entry entry =
        found.orElseGet(
            () -> {
              Map<Integer, RexNode> values = new HashMap<>();
              IntFunction<RexNode> noting = i -> values.computeIfAbsent(i, parameters::apply);
              PlannedQuery planned = bind(query, guard, request.maxRows(), noting);
              return new PlanCache.Entry(planned, catalog, values, guard.requirements());
            });
    run.onEnd(() -> plans.give(key, entry));
    return entry.query();
  }

  private PlannedQuery bind(SqlNode query, Guard guard, long maxRows, IntFunction<RexNode> values) {
    Catalog catalog = guard.catalog();
    AskedFiles asked = new AskedFiles(services.rowsets(state.openKeys(), run.listings(), run));
    Binder binder =
        new Binder(
            state.facts(catalog, context),
            state.standing(context.settings().databaseId()),
            services.clock().instant(),
            context.settings().dateFirst(),
            values,
            asked,
            guard);
    BoundQuery bound = binder.query(query);
    ViewBinding views = new ViewBinding(services, state, run, catalog);
    return new PlannedQuery(
        maxRows > 0 ? bound.withPlan(Plans.limit(bound.plan(), maxRows)) : bound,
        binder.factsRead(),
        !asked.isEmpty(),
        inputs -> views.over(inputs, asked));
  }
}
