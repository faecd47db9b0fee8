package dev.sluice.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.SpoolingReader;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.type.TSqlTypeFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * One transaction. The engine has no savepoints, so a statement that fails while it runs dooms the
 * whole: nothing more may run, and commit rolls back and fails. Statements take turns.
 *
 * <p>It reads the data as of its first statement that touches any. Until then it may wait for other
 * writers; afterwards it fails on meeting one, so no two can wait for each other.
 */
public final class Transaction {
  private final Transactions transactions;
  private final EngineConnection connection;
  private final RowWriter writer;
  private final Path spillFolder;
  private final Map<Integer, LocalTable> created = new HashMap<>();
  private final Set<Integer> dropped = new HashSet<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private CatalogEdit edit;

  /** How many commits the catalog under the edit reflects. */
  private long catalogCommits;

  /** How many commits the data that is read reflects at least; null before any is. */
  private @Nullable Long dataCommits;

  /** Local tables' versions just before the data that is read; null before any is. */
  private @Nullable LocalVersions versionsBefore;

  private @Nullable SpoolingReader cursor;
  private volatile boolean doomed;
  private volatile boolean wrote;
  private boolean ended;

  Transaction(
      Transactions transactions, EngineConnection connection, RowWriter writer, Path spillFolder) {
    this.transactions = transactions;
    this.connection = connection;
    this.writer = writer;
    this.spillFolder = spillFolder;
    Transactions.State state = transactions.state();
    edit = transactions.edit(state.catalog());
    catalogCommits = state.commits();
  }

  /** The catalog as this transaction sees it, even when doomed: a CATCH block must still bind. */
  public synchronized Catalog catalog() {
    return edit.current();
  }

  /** Its catalog is the one that it began with, which must not let it past a newer policy. */
  public synchronized void requireLatestPolicies(Relation table, Caller caller) {
    Catalog then = edit.base();
    Catalog now = transactions.catalog();
    List<SecurityPolicy> policies = SecurityPolicy.filtering(table.id(), now);
    int databaseId = catalog().schemaOf(table).header().parentId();
    if (!policies.equals(SecurityPolicy.filtering(table.id(), then))
        || (!policies.isEmpty()
            && !caller.in(then, databaseId).equals(caller.in(now, databaseId)))) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_CONFLICT,
          "The security policy of %s, or your roles, changed after this transaction began. End it, and run the statement again."
              .formatted(table.name()));
    }
  }

  /** For interrupting and watching what runs here. */
  public EngineConnection connection() {
    return connection;
  }

  /**
   * Takes the right to write to a table, until the transaction ends.
   *
   * @return false if the catalog moved on meanwhile: bind the statement anew, and claim again
   */
  public synchronized boolean claim(LocalTable table, Access access, Runnable checkCancelled) {
    requireUsable();
    TableClaims claims = transactions.claims();
    if (claims.holds(this, table.id(), access)) {
      return true;
    }
    if (dataCommits == null) {
      claims.release(this);
      claims.await(this, table.id(), access, checkCancelled);
      Catalog bound = edit.current();
      Transactions.State latest = transactions.state();
      edit = transactions.edit(latest.catalog());
      catalogCommits = latest.commits();
      return bound.equals(latest.catalog());
    }
    long seen = dataCommits;
    if (!claims.tryTake(this, table.id(), access)
        || claims.lastCommit(table.id(), Access.RESTRUCTURE) > catalogCommits
        || Stream.of(Access.values())
            .anyMatch(
                other -> other.excludes(access) && claims.lastCommit(table.id(), other) > seen)) {
      doom();
      throw new SluiceException(
          ErrorCode.TRANSACTION_CONFLICT,
          "Another transaction has written to %s since this one began. Roll back, and run it again."
              .formatted(table.name()));
    }
    return true;
  }

  /** Carries out a change to a table that is claimed, or new. Its plans are placed. */
  public RowWriter.Outcome apply(TableChange change) {
    return write(free -> writer.apply(change));
  }

  /** Fails if a rule is broken. */
  public void verify(List<TableChange.Violation> violations) {
    write(
        free -> {
          violations.forEach(writer::refuse);
          return violations;
        });
  }

  /** Gives a claimed table the storage of its next revision, which the step fills. */
  public synchronized void moveTable(LocalTable before, LocalTable after, Runnable fill) {
    write(
        free -> {
          connection.createTable(after);
          fill.run();
          connection.dropTable(before);
          dropped.add(before.id());
          created.put(after.id(), after);
          return after;
        });
  }

  /** Changes the catalog, and creates or drops the engine's tables to match. */
  public synchronized <T> T define(Function<CatalogEdit, T> change) {
    requireUsable();
    T result = change.apply(edit);
    return write(
        free -> {
          syncTables();
          return result;
        });
  }

  /** Runs a step that changes data. */
  public synchronized <T> T write(Function<EngineConnection, T> step) {
    requireUsable();
    freeConnection();
    start();
    wrote = true;
    return dooming(() -> step.apply(connection));
  }

  /** Starts a query that sees this transaction's writes. Its rows outlast later statements. */
  public synchronized RowReader query(RelNode plan) {
    requireUsable();
    freeConnection();
    start();
    RowReader rows = dooming(() -> connection.query(plan));
    cursor =
        new SpoolingReader(
            rows, TSqlTypeFactory.columnTypes(plan.getRowType()), spillFolder, this::doom);
    return cursor;
  }

  /** Runs a step that only reads. */
  public synchronized <T> T read(Function<EngineConnection, T> step) {
    requireUsable();
    freeConnection();
    start();
    return dooming(() -> step.apply(connection));
  }

  /**
   * The version that this transaction reads. Empty if it wrote to the table, or another may have.
   */
  public synchronized Optional<String> versionOf(LocalTable table) {
    if (created.containsKey(table.id())
        || transactions.claims().tablesOf(this).contains(table.id())) {
      return Optional.empty();
    }
    return read(
        free -> {
          free.takeSnapshot();
          return transactions.versions().unchangedSince(requireNonNull(versionsBefore), table);
        });
  }

  /** The action runs once this has committed, if it ever does. */
  public synchronized void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  public boolean hasWritten() {
    return wrote;
  }

  public void doom() {
    doomed = true;
  }

  /** Dooms it so that commit fails even if nothing was written. */
  public synchronized void abort() {
    doomed = true;
    wrote = true;
  }

  public boolean isDoomed() {
    return doomed;
  }

  public synchronized void commit() {
    try {
      freeConnection();
      if (doomed && wrote) {
        throw new SluiceException(
            ErrorCode.TRANSACTION_DOOMED,
            "The transaction was rolled back, because a statement in it failed.");
      }
      if (wrote) {
        writer.saveCounters();
        transactions.commit(this, edit);
        afterCommit.forEach(Runnable::run);
      }
    } finally {
      rollback();
    }
  }

  public synchronized void rollback() {
    if (!ended) {
      ended = true;
      try {
        freeConnection();
        connection.close();
      } finally {
        transactions.claims().release(this);
      }
    }
  }

  private void requireUsable() {
    if (ended) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_STATE, "The transaction ended before this statement could run.");
    }
    if (doomed) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_DOOMED,
          "A statement in this transaction failed. Roll back, and begin again.");
    }
  }

  private void start() {
    if (dataCommits == null) {
      dataCommits = transactions.state().commits();
      versionsBefore = transactions.versions();
      connection.begin();
    }
  }

  /** Runs a step after whose failure nothing may be committed. */
  public <T> T dooming(Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException | Error e) {
      doom();
      throw e;
    }
  }

  /** An open result blocks its connection, so what is left of it moves to disk. */
  private void freeConnection() {
    if (cursor != null) {
      cursor.spool();
      cursor = null;
    }
  }

  private void syncTables() {
    Catalog catalog = edit.current();
    for (LocalTable table : List.copyOf(created.values())) {
      if (catalog.find(LocalTable.class, table.id()).isEmpty()) {
        connection.dropTable(table);
        created.remove(table.id());
      }
    }
    for (LocalTable table : Iterables.filter(edit.removed(), LocalTable.class)) {
      if (dropped.add(table.id())) {
        connection.dropTable(table);
      }
    }
    for (LocalTable table : Iterables.filter(edit.added(), LocalTable.class)) {
      if (created.putIfAbsent(table.id(), table) == null) {
        connection.createTable(table);
      }
    }
  }
}
