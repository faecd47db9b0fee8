package dev.sluice.session;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.ast.Statement;
import dev.sluice.transaction.Transaction;
import dev.sluice.transaction.Transactions;
import dev.sluice.type.Collation;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's settings and its transaction. */
final class SessionState {
  private final String id;
  private final String user;
  private final Transactions transactions;
  private final OpenKeys openKeys = new OpenKeys();
  private final SessionIdentities identities = new SessionIdentities();
  private int databaseId;
  private String databaseName = "";
  private String schema = Schema.DEFAULT;
  private boolean autoCommit = true;
  private boolean readOnly;
  private @Nullable Transaction transaction;

  /** BEGIN TRANSACTIONs not yet matched by a COMMIT. */
  private int depth;

  SessionState(String id, String user, Transactions transactions) {
    this.id = id;
    this.user = user;
    this.transactions = transactions;
  }

  String id() {
    return id;
  }

  String user() {
    return user;
  }

  OpenKeys openKeys() {
    return openKeys;
  }

  SessionIdentities identities() {
    return identities;
  }

  String temporarySchema() {
    return "#" + id;
  }

  synchronized Session.State snapshot() {
    return new Session.State(user, databaseName, schema, autoCommit, readOnly);
  }

  synchronized int databaseId() {
    return databaseId;
  }

  synchronized Scope scope(Catalog catalog) {
    if (catalog.find(Database.class, databaseId).isEmpty()) {
      throw new SluiceException(
          ErrorCode.OBJECT_NOT_FOUND,
          "The database %s was dropped. Choose another with USE.".formatted(databaseName));
    }
    return new Scope(databaseId, schema, temporarySchema());
  }

  Collation collation() {
    Catalog catalog = catalog();
    return catalog.get(Database.class, scope(catalog).databaseId()).collation();
  }

  Catalog catalog() {
    return openTransaction().map(Transaction::catalog).orElseGet(transactions::catalog);
  }

  void useDatabase(String name) {
    Database database =
        catalog()
            .findDatabase(name)
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "There is no database '%s'. sys.databases lists them.".formatted(name)));
    synchronized (this) {
      schema = database.id() == databaseId ? schema : Schema.DEFAULT;
      databaseId = database.id();
      databaseName = database.name();
    }
  }

  void useSchema(String name) {
    String found =
        catalog()
            .find(Schema.class, databaseId(), name)
            .filter(candidate -> !candidate.isTemporary())
            .map(Schema::name)
            .or(
                () ->
                    Stream.of("sys", "INFORMATION_SCHEMA")
                        .filter(name::equalsIgnoreCase)
                        .findFirst())
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "There is no schema '%s'. sys.schemas lists them.".formatted(name)));
    synchronized (this) {
      schema = found;
    }
  }

  synchronized void setReadOnly(boolean on) {
    readOnly = on;
  }

  void setAutoCommit(boolean on) {
    if (on && !snapshot().autoCommit()) {
      takeTransaction().ifPresent(Transaction::commit);
    }
    synchronized (this) {
      autoCommit = on;
    }
  }

  synchronized Optional<Transaction> openTransaction() {
    return Optional.ofNullable(transaction);
  }

  /** The transaction that a statement joins, begun if need be; empty if it stands alone. */
  synchronized Optional<Transaction> joinTransaction() {
    if (transaction == null && !autoCommit) {
      transaction = transactions.begin();
    }
    return openTransaction();
  }

  /** Leaves the session without a transaction. The caller ends the one returned. */
  synchronized Optional<Transaction> takeTransaction() {
    Optional<Transaction> taken = openTransaction();
    transaction = null;
    depth = 0;
    return taken;
  }

  /** As in T-SQL, only the outermost COMMIT commits, and any ROLLBACK undoes everything. */
  void control(Statement.TransactionControl command) {
    synchronized (this) {
      if (command == Statement.TransactionControl.BEGIN) {
        transaction = transaction == null ? transactions.begin() : transaction;
        depth++;
        return;
      }
      if (transaction == null && autoCommit) {
        throw new SluiceException(
            ErrorCode.TRANSACTION_STATE,
            command + " has no transaction to end. Each statement was committed as it ran.");
      }
      if (command == Statement.TransactionControl.COMMIT && --depth >= (autoCommit ? 1 : 0)) {
        return;
      }
    }
    takeTransaction()
        .ifPresent(
            command == Statement.TransactionControl.COMMIT
                ? Transaction::commit
                : Transaction::rollback);
  }
}
