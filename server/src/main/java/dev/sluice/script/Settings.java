package dev.sluice.script;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Schema;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.function.FunctionContext;
import java.math.BigInteger;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * What USE and SET change. A session has one; a procedure or dynamic SQL works on a copy, so that
 * its changes end with it. Thread-safe.
 */
public final class Settings {
  private static final int SUNDAY = 7;

  private int databaseId;
  private String databaseName = "";
  private String schema = Schema.DEFAULT;
  private boolean hidesCounts;
  private boolean abortsTransaction;
  private boolean cachesResults = true;
  private boolean accelerates = true;
  private int dateFirst = FunctionContext.DEFAULT_DATE_FIRST;

  /** Shared with every copy. */
  private SessionContext sessionContext = new SessionContext();

  /** Not copied: a procedure starts without one, and its own ends with it. */
  private @Nullable BigInteger scopeIdentity;

  synchronized Settings copy() {
    Settings copy = new Settings();
    copy.databaseId = databaseId;
    copy.databaseName = databaseName;
    copy.schema = schema;
    copy.hidesCounts = hidesCounts;
    copy.abortsTransaction = abortsTransaction;
    copy.cachesResults = cachesResults;
    copy.accelerates = accelerates;
    copy.dateFirst = dateFirst;
    copy.sessionContext = sessionContext;
    return copy;
  }

  public synchronized int databaseId() {
    return databaseId;
  }

  public synchronized String databaseName() {
    return databaseName;
  }

  public synchronized String schema() {
    return schema;
  }

  /** What SESSION_CONTEXT gives, by lower-case key. */
  public synchronized Map<String, RexNode> contextValues() {
    return sessionContext.values();
  }

  synchronized SessionContext sessionContext() {
    return sessionContext;
  }

  /** NOCOUNT. */
  public synchronized boolean hidesCounts() {
    return hidesCounts;
  }

  /** XACT_ABORT. */
  public synchronized boolean abortsTransaction() {
    return abortsTransaction;
  }

  /** RESULT_SET_CACHING. */
  public synchronized boolean cachesResults() {
    return cachesResults;
  }

  /** ACCELERATION: whether plans, results, views and columnar copies may be used. */
  public synchronized boolean accelerates() {
    return accelerates;
  }

  /** The first day of the week, from 1 for Monday. */
  public synchronized int dateFirst() {
    return dateFirst;
  }

  public synchronized void use(Database database) {
    schema = database.id() == databaseId ? schema : Schema.DEFAULT;
    databaseId = database.id();
    databaseName = database.name();
  }

  public synchronized void useSchema(String name) {
    schema = name;
  }

  synchronized void hideCounts(boolean on) {
    hidesCounts = on;
  }

  synchronized void abortTransaction(boolean on) {
    abortsTransaction = on;
  }

  synchronized void cacheResults(boolean on) {
    cachesResults = on;
  }

  synchronized void accelerate(boolean on) {
    accelerates = on;
  }

  synchronized void startWeekOn(int day) {
    if (day < 1 || day > SUNDAY) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT, "DATEFIRST must be from 1 (Monday) to 7 (Sunday).");
    }
    dateFirst = day;
  }

  public synchronized @Nullable BigInteger scopeIdentity() {
    return scopeIdentity;
  }

  public synchronized void insertedIdentity(BigInteger value) {
    scopeIdentity = value;
  }
}
