package dev.sluice.session;

import com.google.common.collect.ImmutableList;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.engine.EngineConnection;
import dev.sluice.engine.ViewTables;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.Placement;
import dev.sluice.plan.PlanText;
import dev.sluice.plan.pushdown.Barriers;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.plan.pushdown.Pushdown;
import dev.sluice.plan.pushdown.RemoteTables;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.function.Builtins;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.system.FunctionSummary;
import dev.sluice.system.SystemState;
import dev.sluice.transaction.RowWriter;
import dev.sluice.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** Takes one logical plan through pushdown and placement, and runs it in the engine. */
final class PlanRunner implements Evaluator {
  private static final ImmutableList<FunctionSummary> FUNCTIONS =
      Builtins.all().stream()
          .map(
              function ->
                  new FunctionSummary(
                      function.name(),
                      function.category().name(),
                      function.signature() + ": " + function.description()))
          .collect(ImmutableList.toImmutableList());

  /**
   * Without statistics, a local table is taken to be small enough to try as a join's small side.
   */
  private static final long UNKNOWN_ROWS = 1000;

  private final Services services;
  private final SessionState state;
  private final StatementRun run;
  private final Catalog catalog;
  private final QueryHints hints;
  private final StatementData data;
  private final Placement placement;
  private final List<String> clusterNotes = new ArrayList<>();

  /** Shown in place of a plan whose cluster queries would tell which hidden files were pruned. */
  private @Nullable RelNode standIn;

  PlanRunner(
      Services services,
      SessionState state,
      StatementRun run,
      Catalog catalog,
      QueryHints hints,
      boolean usesCopies) {
    this.services = services;
    this.state = state;
    this.run = run;
    this.catalog = catalog;
    this.hints = hints;
    data = new StatementData(services, state, run, catalog, this);
    placement =
        new Placement(
            data.pins(),
            usesCopies ? run.record().copies() : null,
            databaseId ->
                new SystemState(
                    state.guard(catalog, run).sight(),
                    databaseId,
                    services.requests(),
                    services.monitor().audit()::recent,
                    FUNCTIONS,
                    new LiveViewReports(services, state, run, data)));
    if (hints.label() != null) {
      run.record().label(hints.label());
    }
  }

  StatementData data() {
    return data;
  }

  /** The plan as it would run, worked out without reading a table. */
  RelNode preview(RelNode plan) {
    data.guard(plan);
    RelNode lowered = Barriers.lower(plan);
    Map<Integer, RemoteTables.Located> databases = databases(lowered);
    Map<TableScan, RemoteTables.InCluster> inCluster =
        cluster(lowered, () -> data.pins().expect(lowered))
            .filter(cluster -> !run.record().concealsRows())
            .map(ClusterRun::tables)
            .orElse(Map.of());
    return pushdown(databases, inCluster, pushdown -> pushdown.preview(lowered)).orElse(lowered);
  }

  /** The plan as it will run. Small sides of joins may be read on the way. */
  RelNode optimize(RelNode plan) {
    data.expect(plan);
    return optimizeExpected(plan);
  }

  /** For a plan that was made from one that {@link #data} expects. */
  RelNode optimizeExpected(RelNode plan) {
    RelNode limited = Barriers.lower(Recursion.withLimit(plan, hints.maxRecursion()));
    Map<Integer, RemoteTables.Located> databases = databases(limited);
    Function<Map<TableScan, RemoteTables.InCluster>, RelNode> sent =
        inCluster ->
            pushdown(databases, inCluster, pushdown -> pushdown.apply(limited)).orElse(limited);
    Optional<ClusterRun> cluster = cluster(limited, () -> {});
    if (cluster.isPresent() && run.record().concealsRows()) {
      standIn = limited;
    }
    return cluster.flatMap(each -> each.attempt(sent)).orElseGet(() -> sent.apply(Map.of()));
  }

  /** A plan as EXPLAIN shows it. */
  List<String> describe(RelNode plan, boolean hasRun) {
    RelNode shown = standIn == null ? plan : standIn;
    List<String> lines =
        new ArrayList<>(
            PlanText.lines(
                shown,
                catalog,
                data.pins().needs(shown),
                placement::shareOf,
                hasRun,
                run.record().concealsRows()));
    lines.addAll(clusterNotes);
    return lines;
  }

  RowReader query(RelNode plan) {
    return start(optimize(plan));
  }

  /**
   * Starts an optimized plan. Its reader ends only once the files are known not to have changed.
   */
  RowReader start(RelNode optimized) {
    RelNode placed = placement.place(optimized);
    run.record().compiled();
    RowReader rows = data.open(placed, data::finish);
    run.onEnd(rows::close);
    return rows;
  }

  RowWriter.Outcome write(Transaction writer, TableChange change) {
    data.join(writer);
    TableChange placed =
        change.with(placement.place(optimize(change.rows())), place(change.violations()));
    return write(writer, connection -> writer.apply(placed));
  }

  /** Stores a plan's rows as a part of a materialized view, and returns how many. */
  long writePart(Transaction writer, UUID part, RelNode rows) {
    RelNode placed = placement.place(optimize(rows));
    return write(writer, connection -> new ViewTables(connection).createPart(part, placed));
  }

  void verify(Transaction writer, List<TableChange.Violation> violations) {
    violations.forEach(each -> data.guard(each.rows()));
    run.inEngine(
        writer.connection(),
        () -> {
          writer.verify(place(violations));
          return violations;
        });
  }

  private <T> T write(Transaction writer, Function<EngineConnection, T> step) {
    run.record().compiled();
    return writer.write(
        connection -> {
          T outcome = run.inEngine(connection, () -> step.apply(connection));
          data.finish();
          return outcome;
        });
  }

  private List<TableChange.Violation> place(List<TableChange.Violation> violations) {
    violations.forEach(each -> data.pins().expect(each.rows()));
    return violations.stream()
        .map(
            each ->
                new TableChange.Violation(
                    placement.place(each.rows()), each.code(), each.problem()))
        .toList();
  }

  @Override
  public Optional<List<List<@Nullable Object>>> withoutTables(RelNode plan) {
    return services.accelerator().plans().constants(plan, () -> evaluate(plan));
  }

  private Optional<List<List<@Nullable Object>>> evaluate(RelNode plan) {
    // Apart from the statement's connection, whose transaction a failure would end.
    try (EngineConnection connection = services.engine().connect();
        RowReader reader = run.inEngine(connection, () -> connection.query(plan))) {
      return Optional.of(readAll(reader, plan));
    } catch (SluiceException failsWhenEvaluated) {
      run.checkCancelled();
      return Optional.empty();
    }
  }

  @Override
  public List<List<@Nullable Object>> rows(RelNode plan) {
    data.readAgainLater();
    try (RowReader reader = data.open(placement.place(plan), () -> {})) {
      return readAll(reader, plan);
    }
  }

  private Map<Integer, RemoteTables.Located> databases(RelNode plan) {
    return new StatementSources(services, catalog, state.openKeys(), run)
        .open(plan, hints.pushdown());
  }

  /** Empty if no cluster is to work on the plan. */
  private Optional<ClusterRun> cluster(RelNode plan, Runnable beforePinning) {
    ClusterChoice choice =
        new ClusterChoice(services, catalog, state.openKeys(), run, data.pins(), hints.pushdown());
    List<ClusterChoice.Mention> mentions = choice.mentions(plan);
    if (mentions.isEmpty()) {
      return Optional.empty();
    }
    beforePinning.run();
    List<ClusterChoice.Work> work = choice.choose(plan, mentions);
    if (work.isEmpty()) {
      return Optional.empty();
    }
    ClusterRun cluster = new ClusterRun(services.clusters(), run, work, isForced());
    clusterNotes.addAll(cluster.notes());
    return Optional.of(cluster);
  }

  /** Empty if no table is read elsewhere. */
  private Optional<RelNode> pushdown(
      Map<Integer, RemoteTables.Located> databases,
      Map<TableScan, RemoteTables.InCluster> inCluster,
      Function<Pushdown, RelNode> passes) {
    if (databases.isEmpty() && inCluster.isEmpty()) {
      return Optional.empty();
    }
    RemoteTables tables = new RemoteTables(databases, inCluster);
    return Optional.of(passes.apply(new Pushdown(tables, this::estimate, this, isForced())));
  }

  private boolean isForced() {
    return hints.pushdown() == QueryHints.Pushdown.FORCE;
  }

  private double estimate(TableScan scan) {
    NamedTable.Content content = ((NamedTable) scan.getTable()).content();
    Relation table = NamedTable.relationOf(scan).orElse(null);
    if (table == null) {
      return content instanceof NamedTable.Files
          ? (double) data.pins().of(content).estimatedRows()
          : UNKNOWN_ROWS;
    }
    return (double)
        catalog
            .rowCount(table)
            .orElseGet(
                () ->
                    table instanceof ExternalTable
                        ? data.pins().of(content).estimatedRows()
                        : UNKNOWN_ROWS);
  }

  private static List<List<@Nullable Object>> readAll(RowReader reader, RelNode plan) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (RowBatch batch = new RowBatch(TSqlTypeFactory.columnTypes(plan.getRowType()));
        reader.read(batch);
        batch.clear()) {
      for (int row = 0; row < batch.size(); row++) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 0; column < batch.columnCount(); column++) {
          values.add(batch.column(column).get(row));
        }
        rows.add(values);
      }
    }
    return rows;
  }
}
