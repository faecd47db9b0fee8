package dev.sluice.session;

import com.google.common.collect.ImmutableList;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.Pins;
import dev.sluice.plan.Placement;
import dev.sluice.plan.PlanText;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.plan.pushdown.Pushdown;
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
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  private final RejectOutputs rejects;
  private final Pins pins;
  private final Placement placement;
  private @Nullable Transaction transaction;
  private @Nullable EngineConnection ownConnection;

  PlanRunner(
      Services services, SessionState state, StatementRun run, Catalog catalog, QueryHints hints) {
    this.services = services;
    this.state = state;
    this.run = run;
    this.catalog = catalog;
    this.hints = hints;
    rejects = new RejectOutputs(services, run);
    run.onEnd(rejects::close);
    pins =
        new Pins(
            leaf -> services.externalTables().fileTable(leaf, catalog, state.openKeys()),
            (table, need) ->
                services.lake().pin(table, need, run.listings(), rejects.contextFor(table)),
            this);
    placement =
        new Placement(
            pins,
            databaseId -> new SystemState(catalog, databaseId, services.requests(), FUNCTIONS));
    run.onEnd(pins::close);
    run.explainFailuresWith(this::explain);
    if (hints.label() != null) {
      run.record().label(hints.label());
    }
  }

  /** The plan as it would run, worked out without reading a table. */
  RelNode preview(RelNode plan) {
    return pushdown(plan).map(pushdown -> pushdown.preview(plan)).orElse(plan);
  }

  /** The plan as it will run. Small sides of joins may be read on the way. */
  RelNode optimize(RelNode plan) {
    if (transaction == null && Placement.readsLocalTables(plan)) {
      transaction = state.joinTransaction().orElse(null);
    }
    RelNode limited = Recursion.withLimit(plan, hints.maxRecursion());
    pins.expect(limited);
    return pushdown(limited).map(pushdown -> pushdown.apply(limited)).orElse(limited);
  }

  /** A plan as EXPLAIN shows it. */
  List<String> describe(RelNode plan, boolean hasRun) {
    return PlanText.lines(plan, catalog, pins.needs(plan), hasRun);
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
    RowReader rows = open(placed, this::finish);
    run.onEnd(rows::close);
    return rows;
  }

  RowWriter.Outcome write(Transaction writer, TableChange change) {
    transaction = writer;
    TableChange placed =
        change.with(placement.place(optimize(change.rows())), place(change.violations()));
    run.record().compiled();
    return writer.write(
        connection -> {
          RowWriter.Outcome outcome = run.inEngine(connection, () -> writer.apply(placed));
          finish();
          return outcome;
        });
  }

  void verify(Transaction writer, List<TableChange.Violation> violations) {
    run.inEngine(
        writer.connection(),
        () -> {
          writer.verify(place(violations));
          return violations;
        });
  }

  private void finish() {
    pins.finish();
    rejects.publish();
  }

  private List<TableChange.Violation> place(List<TableChange.Violation> violations) {
    violations.forEach(each -> pins.expect(each.rows()));
    return violations.stream()
        .map(
            each ->
                new TableChange.Violation(
                    placement.place(each.rows()), each.code(), each.problem()))
        .toList();
  }

  @Override
  public Optional<List<List<@Nullable Object>>> withoutTables(RelNode plan) {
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
    if (transaction == null && ownConnection == null) {
      // The statement's later reads of local tables must see the same snapshot.
      connection().begin();
    }
    try (RowReader reader = open(placement.place(plan), () -> {})) {
      return readAll(reader, plan);
    }
  }

  private Optional<Pushdown> pushdown(RelNode plan) {
    return new StatementSources(services, catalog, state.openKeys(), run)
        .open(plan, hints.pushdown())
        .map(
            tables ->
                new Pushdown(
                    tables, this::estimate, this, hints.pushdown() == QueryHints.Pushdown.FORCE));
  }

  private double estimate(TableScan scan) {
    NamedTable.Content content = ((NamedTable) scan.getTable()).content();
    Relation table = NamedTable.relationOf(scan).orElse(null);
    if (table == null) {
      return content instanceof NamedTable.Files
          ? (double) pins.of(content).estimatedRows()
          : UNKNOWN_ROWS;
    }
    return (double)
        catalog
            .rowCount(table)
            .orElseGet(
                () ->
                    table instanceof ExternalTable
                        ? pins.of(content).estimatedRows()
                        : UNKNOWN_ROWS);
  }

  private RowReader open(RelNode placed, Runnable atLastRow) {
    Transaction joined = transaction;
    EngineConnection connection = connection();
    RowReader rows =
        run.inEngine(
            connection, () -> joined == null ? connection.query(placed) : joined.query(placed));
    return new RowReader() {
      @Override
      public boolean read(RowBatch batch) {
        boolean more = run.inEngine(connection, () -> rows.read(batch));
        if (!more) {
          atLastRow.run();
        }
        return more;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private EngineConnection connection() {
    if (transaction != null) {
      return transaction.connection();
    }
    if (ownConnection == null) {
      ownConnection = services.engine().connect();
      run.onEnd(ownConnection::close);
      ownConnection.trackProgress();
    }
    return ownConnection;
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

  /** A file that the engine cannot read may just have been replaced under it. */
  private SluiceException explain(SluiceException failure) {
    if (failure.code() != ErrorCode.BAD_FILE || !(failure.getCause() instanceof SQLException)) {
      return failure;
    }
    try {
      pins.verifyUnchanged();
      return new SluiceException(failure.code(), pins.withFileNames(failure.problem()), failure);
    } catch (SluiceException changed) {
      return changed;
    }
  }
}
