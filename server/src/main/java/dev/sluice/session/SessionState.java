package dev.sluice.session;

import dev.sluice.access.Authority;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.Standing;
import dev.sluice.catalog.User;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.script.Context;
import dev.sluice.script.LastStatement;
import dev.sluice.script.Settings;
import dev.sluice.security.Authentication;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.function.SessionFacts;
import dev.sluice.transaction.Transaction;
import dev.sluice.transaction.Transactions;
import dev.sluice.type.Collation;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's settings and its transaction. */
final class SessionState {
  private final int number;
  private final Authentication authentication;
  private final Transactions transactions;
  private final OpenKeys openKeys = new OpenKeys();
  private final SessionIdentities identities = new SessionIdentities();
  private final ExpiredTables expiredTables = new ExpiredTables();
  private final Settings settings = new Settings();
  private final LastStatement lastStatement = new LastStatement();
  private boolean autoCommit = true;
  private boolean readOnly;
  private @Nullable Transaction transaction;

  /** BEGIN TRANSACTIONs not yet matched by a COMMIT. */
  private int depth;

  SessionState(int number, Authentication authentication, Transactions transactions) {
    this.number = number;
    this.authentication = authentication;
    this.transactions = transactions;
  }

  String id() {
    return "SID" + number;
  }

  String user() {
    return caller().name();
  }

  Caller caller() {
    return authentication.caller();
  }

  /** Why the session's login no longer holds, if it does not. */
  Optional<SluiceException> lapse() {
    return authentication.lapse(transactions.catalog());
  }

  /** By the latest committed catalog, whenever the session's transaction began. */
  Standing standing(int databaseId) {
    return caller().in(transactions.catalog(), databaseId);
  }

  Guard guard(Catalog catalog, Authority authority, Runnable onHiddenData) {
    return new Guard(catalog, transactions.catalog(), caller(), authority, onHiddenData);
  }

  /** For a running statement, which then hides the values that its user may not read. */
  Guard guard(Catalog catalog, StatementRun run) {
    return guard(catalog, run.authority(), run.record()::concealRows);
  }

  boolean isAdministrator() {
    return caller().isSysadmin(transactions.catalog());
  }

  OpenKeys openKeys() {
    return openKeys;
  }

  SessionIdentities identities() {
    return identities;
  }

  ExpiredTables expiredTables() {
    return expiredTables;
  }

  String temporarySchema() {
    return "#" + id();
  }

  synchronized Session.State snapshot() {
    return new Session.State(
        user(), settings.databaseName(), settings.schema(), autoCommit, readOnly);
  }

  Settings settings() {
    return settings;
  }

  LastStatement lastStatement() {
    return lastStatement;
  }

  /** Where names are looked up under the session's settings, or a procedure's copy of them. */
  Scope scope(Catalog catalog, Settings current) {
    int databaseId = current.databaseId();
    if (catalog.find(Database.class, databaseId).isEmpty()) {
      throw new SluiceException(
          ErrorCode.OBJECT_NOT_FOUND,
          "The database %s was dropped. Choose another with USE."
              .formatted(current.databaseName()));
    }
    return new Scope(databaseId, current.schema(), temporarySchema());
  }

  synchronized SessionFacts facts(Catalog catalog, Context context) {
    int transactionState = 0;
    if (transaction != null) {
      transactionState = transaction.isDoomed() ? -1 : 1;
    }
    return new SessionFacts(
        catalog,
        scope(catalog, context.settings()),
        number,
        lastStatement.rowCount(),
        lastStatement.errorNumber(),
        depth + (transaction == null || autoCommit ? 0 : 1),
        transactionState,
        context.activation().nestLevel(),
        context.error(),
        identities.last(),
        context.settings().scopeIdentity(),
        context.settings().contextValues());
  }

  Collation collation(Settings current) {
    Catalog catalog = catalog();
    return catalog.get(Database.class, scope(catalog, current).databaseId()).collation();
  }

  Catalog catalog() {
    return openTransaction().map(Transaction::catalog).orElseGet(transactions::catalog);
  }

  void useDatabase(String name, Settings current) {
    Database database =
        catalog()
            .findDatabase(name)
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "There is no database '%s'. sys.databases lists them.".formatted(name)));
    Standing standing = standing(database.id());
    // Anyone may be in master, so that a login without users can change its password.
    if (standing.user() == null && !database.name().equals(Database.MASTER)) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED,
          "%s is not a user of database %s. Ask for CREATE USER to be run there."
              .formatted(user(), database.name()));
    }
    if (database.id() != current.databaseId()) {
      current.use(database);
      current.useSchema(defaultSchema(standing));
    }
  }

  /** That of the caller's own user, or else of their oldest group. */
  private String defaultSchema(Standing standing) {
    Catalog catalog = transactions.catalog();
    return Stream.concat(
            Stream.ofNullable(standing.userId()), standing.principals().keySet().stream().sorted())
        .flatMap(id -> catalog.find(User.class, id).stream())
        .map(User::defaultSchema)
        .findFirst()
        .orElse(Schema.DEFAULT);
  }

  void useSchema(String name) {
    String found =
        catalog()
            .find(Schema.class, settings.databaseId(), name)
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
    settings.useSchema(found);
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
