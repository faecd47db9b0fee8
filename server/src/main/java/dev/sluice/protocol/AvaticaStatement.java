package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Description;
import dev.sluice.session.Execution;
import dev.sluice.session.Parameter;
import dev.sluice.session.Request;
import dev.sluice.session.Session;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/** A stock client's statement: the SQL that was prepared, and the one result that it can hold. */
final class AvaticaStatement implements AutoCloseable {
  private final String connectionId;
  private final int id;
  private final Session session;
  private final Executor workers;
  private final Activity activity;
  private volatile @Nullable String preparedSql;
  private volatile long preparedMaxRows;

  private final AtomicReference<@Nullable AvaticaCursor> cursor = new AtomicReference<>();

  AvaticaStatement(
      String connectionId, int id, Session session, Executor workers, InstantSource clock) {
    this.connectionId = connectionId;
    this.id = id;
    this.session = session;
    this.workers = workers;
    this.activity = new Activity(clock);
  }

  int id() {
    return id;
  }

  void prepare(String sql, long maxRows) {
    preparedSql = sql;
    preparedMaxRows = maxRows;
  }

  String preparedSql() {
    String sql = preparedSql;
    if (sql == null) {
      throw new SluiceException(ErrorCode.BAD_REQUEST, "The statement was not prepared.");
    }
    return sql;
  }

  Service.ResultSetResponse executePrepared(List<Parameter> parameters, int frameRows) {
    return execute(preparedSql(), parameters, preparedMaxRows, frameRows);
  }

  Service.ResultSetResponse execute(
      String sql, List<Parameter> parameters, long maxRows, int frameRows) {
    return activity.during(
        () -> {
          replaceCursor(null);
          AvaticaCursor started = new AvaticaCursor(start(sql, parameters, maxRows), workers);
          replaceCursor(started);
          AvaticaCursor.Outcome outcome = started.begin(() -> session.describe(sql).columns());
          if (outcome.columns().isEmpty()) {
            return new Service.ResultSetResponse(
                connectionId, id, false, null, null, outcome.count(), null);
          }
          Meta.Signature signature =
              AvaticaValues.signature(sql, new Description(List.of(), outcome.columns()));
          return new Service.ResultSetResponse(
              connectionId,
              id,
              /* ownStatement= */ true,
              signature,
              started.fetch(0, frameRows),
              -1,
              null);
        });
  }

  /** Runs an entry of a batch. */
  long count(String sql, List<Parameter> parameters) {
    try (Execution entry = start(sql, parameters, 0)) {
      return Batches.count(entry);
    }
  }

  Meta.Frame fetch(long offset, int frameRows) {
    return activity.during(
        () ->
            Optional.ofNullable(cursor.get())
                .orElseThrow(Failures::resultGone)
                .fetch(offset, frameRows));
  }

  /** Frees an abandoned cursor. The statement can still be run again. */
  void reapIfIdle() {
    if (activity.isIdleFor(Activity.CURSOR_IDLE_LIMIT)) {
      close();
    }
  }

  @Override
  public void close() {
    replaceCursor(null);
  }

  private Execution start(String sql, List<Parameter> parameters, long maxRows) {
    return session.execute(new Request(sql, parameters, Math.max(0, maxRows), Duration.ZERO, true));
  }

  private void replaceCursor(@Nullable AvaticaCursor next) {
    Optional.ofNullable(cursor.getAndSet(next)).ifPresent(Failures::logged);
  }
}
