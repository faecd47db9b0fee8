package dev.sluice.session;

import com.google.common.collect.ImmutableList;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.LocalTable;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.Pins;
import dev.sluice.plan.Placement;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.sql.function.Builtins;
import dev.sluice.system.FunctionSummary;
import dev.sluice.system.SystemState;
import dev.sluice.transaction.Transaction;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** Places a statement's logical plan and runs it in the engine. */
final class PlanRunner {
  private static final ImmutableList<FunctionSummary> FUNCTIONS =
      Builtins.all().stream()
          .map(
              function ->
                  new FunctionSummary(
                      function.name(),
                      function.category().name(),
                      function.signature() + ": " + function.description()))
          .collect(ImmutableList.toImmutableList());

  private final Services services;
  private final SessionState state;
  private final StatementRun run;
  private final Pins pins;
  private final Placement placement;

  PlanRunner(Services services, SessionState state, StatementRun run, Catalog catalog) {
    this.services = services;
    this.state = state;
    this.run = run;
    pins =
        new Pins(
            table ->
                services
                    .lake()
                    .pin(
                        services.externalTables().fileTable(table, catalog, state.openKeys()),
                        run));
    placement =
        new Placement(
            pins,
            databaseId -> new SystemState(catalog, databaseId, services.requests(), FUNCTIONS));
    run.onEnd(pins::close);
    run.explainFailuresWith(this::explain);
  }

  /** Starts a query. Its reader ends only once the files are known not to have changed. */
  RowReader query(RelNode plan) {
    RelNode placed = place(plan);
    Optional<Transaction> transaction =
        Placement.readsLocalTables(placed) ? state.joinTransaction() : Optional.empty();
    EngineConnection connection =
        transaction.map(Transaction::connection).orElseGet(this::ownConnection);
    RowReader rows =
        run.inEngine(
            connection,
            () ->
                transaction.isPresent()
                    ? transaction.get().query(placed)
                    : connection.query(placed));
    run.onEnd(rows::close);
    return new RowReader() {
      @Override
      public boolean read(RowBatch batch) {
        boolean more = run.inEngine(connection, () -> rows.read(batch));
        if (!more) {
          pins.finish();
        }
        return more;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  long insert(Transaction transaction, LocalTable table, RelNode rows) {
    RelNode placed = place(rows);
    return transaction.write(
        connection -> {
          long count = run.inEngine(connection, () -> connection.insert(table, placed));
          pins.finish();
          return count;
        });
  }

  private RelNode place(RelNode plan) {
    RelNode placed = placement.place(plan);
    run.record().compiled();
    return placed;
  }

  private EngineConnection ownConnection() {
    EngineConnection connection = services.engine().connect();
    run.onEnd(connection::close);
    connection.trackProgress();
    return connection;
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
