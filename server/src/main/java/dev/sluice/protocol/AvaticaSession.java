package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Description;
import dev.sluice.session.Parameter;
import dev.sluice.session.Session;
import dev.sluice.wire.MetadataQuery;
import java.sql.Connection;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/** One connection of a stock Avatica client, and its statements. */
final class AvaticaSession implements AutoCloseable {
  private static final int MAX_STATEMENTS = 10_000;

  private final String id;
  private final Session session;
  private final Executor workers;
  private final InstantSource clock;
  private final Activity activity;
  private final AtomicInteger statementIds = new AtomicInteger();
  private final Map<Integer, AvaticaStatement> statements = new ConcurrentHashMap<>();
  private Session.State reported;

  AvaticaSession(String id, Session session, Executor workers, InstantSource clock) {
    this.id = id;
    this.session = session;
    this.workers = workers;
    this.clock = clock;
    this.activity = new Activity(clock);
    this.reported = session.state();
  }

  Session session() {
    return session;
  }

  Activity activity() {
    return activity;
  }

  /**
   * Applies the settings that the client changed, and returns them all. It sends back the others as
   * it last heard them, which must not undo a USE that ran since.
   */
  synchronized Meta.ConnectionProperties sync(Meta.ConnectionProperties wanted) {
    Session.State before = reported;
    if (Objects.equals(wanted.getTransactionIsolation(), Connection.TRANSACTION_SERIALIZABLE)) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "Transactions use snapshot isolation; SERIALIZABLE is not supported.");
    }
    change(before.database(), wanted.getCatalog(), session::setDatabase);
    change(before.schema(), wanted.getSchema(), session::setSchema);
    change(before.autoCommit(), wanted.isAutoCommit(), session::setAutoCommit);
    change(before.readOnly(), wanted.isReadOnly(), session::setReadOnly);
    Session.State after = session.state();
    reported = after;
    return new ConnectionPropertiesImpl(
        after.autoCommit(),
        after.readOnly(),
        Connection.TRANSACTION_REPEATABLE_READ,
        after.database(),
        after.schema());
  }

  private static <T> void change(T current, @Nullable T wanted, Consumer<T> setter) {
    if (wanted != null && !wanted.equals(current)) {
      setter.accept(wanted);
    }
  }

  AvaticaStatement newStatement() {
    if (statements.size() >= MAX_STATEMENTS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A connection may have at most " + MAX_STATEMENTS + " open statements. Close some.");
    }
    AvaticaStatement statement =
        new AvaticaStatement(id, statementIds.incrementAndGet(), session, workers, clock);
    statements.put(statement.id(), statement);
    return statement;
  }

  Meta.StatementHandle prepare(String sql, long maxRows) {
    Description description = session.describe(sql);
    AvaticaStatement statement = newStatement();
    statement.prepare(sql, maxRows);
    return new Meta.StatementHandle(id, statement.id(), AvaticaValues.signature(sql, description));
  }

  /** Answers a metadata call. The client closes the statement along with the result. */
  Service.ResultSetResponse list(MetadataQuery query) {
    AvaticaStatement statement = newStatement();

    List<Parameter> parameters = query.parameters().stream().map(Parameter::new).toList();
    try {
      return statement.execute(query.sql(), parameters, 0, 0);
    } catch (RuntimeException e) {
      closeStatement(statement.id());
      throw e;
    }
  }

  AvaticaStatement statement(int statementId) {
    return Optional.ofNullable(statements.get(statementId)).orElseThrow(Failures::resultGone);
  }

  void closeStatement(int statementId) {
    Optional.ofNullable(statements.remove(statementId)).ifPresent(Failures::logged);
  }

  /** Asked once in each round of the reaper. A stock client does not poll for a count. */
  boolean isAbandoned() {
    return session.lapse().isPresent()
        || activity.isIdleFor(Activity.SESSION_IDLE_LIMIT)
        || activity.runsUnheardFor(Activity.UNPOLLED_WORK_ROUNDS);
  }

  void reapIdleCursors() {
    statements.values().forEach(AvaticaStatement::reapIfIdle);
  }

  @Override
  public void close() {
    statements.keySet().forEach(this::closeStatement);
    session.close();
  }
}
