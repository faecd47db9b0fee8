package dev.sluice.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.version.Snapshot;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.PinnedTable;
import dev.sluice.plan.Pins;
import dev.sluice.plan.Placement;
import dev.sluice.plan.pushdown.Barriers;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.transaction.LocalVersions;
import dev.sluice.transaction.Transaction;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * The one state of the data that a plan reads: the pinned files, and a snapshot of the engine's
 * database, which is the session's transaction if the plan reads local tables inside one.
 */
final class StatementData implements Snapshot {
  private final Services services;
  private final SessionState state;
  private final StatementRun run;
  private final Catalog catalog;
  private final RejectOutputs rejects;
  private final Pins pins;
  private @Nullable Transaction transaction;
  private @Nullable EngineConnection ownConnection;

  /** Local tables' versions just before the own connection's snapshot, once it has one. */
  private @Nullable LocalVersions versionsBefore;

  StatementData(
      Services services,
      SessionState state,
      StatementRun run,
      Catalog catalog,
      Evaluator evaluator) {
    this.services = services;
    this.state = state;
    this.run = run;
    this.catalog = catalog;
    rejects = new RejectOutputs(services, run);
    run.onEnd(rejects::close);
    pins =
        new Pins(
            leaf -> services.externalTables().fileTable(leaf, catalog, state.openKeys()),
            (table, need) ->
                services.lake().pin(table, need, run.listings(), rejects.contextFor(table)),
            evaluator);
    run.onEnd(pins::close);
    run.explainFailuresWith(failure -> Concealment.of(explain(failure), run.record()));
  }

  Pins pins() {
    return pins;
  }

  void join(Transaction writer) {
    transaction = writer;
  }

  /** Readies for the plan, and for any that is made from it. */
  void expect(RelNode plan) {
    guard(plan);
    if (transaction == null && Placement.readsLocalTables(plan)) {
      transaction = state.joinTransaction().orElse(null);
    }
    pins.expect(Barriers.lower(plan));
  }

  /** Call before anything of the plan is read or shown, since it may read a protected table. */
  void guard(RelNode plan) {
    for (RelNode node : Plans.nodes(plan)) {
      NamedTable.relationOf(node)
          .ifPresent(
              table -> {
                state
                    .openTransaction()
                    .ifPresent(open -> open.requireLatestPolicies(table, state.caller()));
                if (SecurityPolicy.protects(table.id(), catalog)) {
                  run.record().concealRows();
                }
              });
    }
  }

  /** A view's version of a table covers all its files, even those that a plan leaves unread. */
  void expectWhole(Inputs inputs) {
    inputs.byKey().values().stream()
        .filter(NamedTable::isFiles)
        .forEach(table -> pins.expectWhole(table.content()));
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Optional<String> versionOf(LocalTable table) {
    if (transaction != null) {
      return transaction.versionOf(table);
    }
    LocalVersions before = holdSnapshot();
    return services.transactions().versions().unchangedSince(before, table);
  }

  @Override
  public PinnedTable pin(NamedTable.Content files) {
    return pins.version(files);
  }

  @Override
  public <T> T read(Function<EngineConnection, T> step) {
    if (transaction != null) {
      return transaction.read(step);
    }
    holdSnapshot();
    return step.apply(connection());
  }

  /**
   * Takes the snapshot, and tells whether it may hold the tables in another shape than these. A
   * transaction keeps its catalog, so there the statement is left to meet the conflict.
   */
  boolean isOutdatedFor(List<LocalTable> tables) {
    if (tables.isEmpty() || state.openTransaction().isPresent()) {
      return false;
    }
    holdSnapshot();
    Catalog latest = services.transactions().settledCatalog();
    return !latest.equals(catalog)
        && !tables.stream()
            .allMatch(
                table -> latest.find(LocalTable.class, table.id()).equals(Optional.of(table)));
  }

  /** Makes the statement's later reads see what the next one does. */
  void readAgainLater() {
    if (transaction == null) {
      holdSnapshot();
    }
  }

  /** Starts a placed plan. */
  RowReader open(RelNode placed, Runnable atLastRow) {
    if (run.record().concealsRows()) {
      // Its visible rows may be copied first, by a statement of their own.
      readAgainLater();
    }
    Transaction joined = transaction;
    EngineConnection connection = connection();
    if (joined == null && !Placement.readsNextToNothing(placed)) {
      connection.trackProgress();
    }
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

  /** Call before the statement's result or effect is vouched for. */
  void finish() {
    pins.finish();
    rejects.publish();
  }

  /** Whether rejected rows went into files, which a cached result would not write again. */
  boolean wroteRejects() {
    return rejects.hasPublished();
  }

  @CanIgnoreReturnValue
  private LocalVersions holdSnapshot() {
    LocalVersions before = versionsBefore;
    if (before == null) {
      before = services.transactions().versions();
      connection().begin();
      connection().takeSnapshot();
      versionsBefore = before;
    }
    return before;
  }

  private EngineConnection connection() {
    if (transaction != null) {
      return transaction.connection();
    }
    if (ownConnection == null) {
      ownConnection = services.engine().connect();
      run.onEnd(ownConnection::close);
    }
    return ownConnection;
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
