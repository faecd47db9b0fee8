package dev.sluice.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one database of one source. Statements queue on a semaphore rather than in
 * HikariCP, which tells a busy pool from a dead source.
 */
final class SourcePool implements AutoCloseable {
  /** Also the least that HikariCP will wait. */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration VALIDATION_LIMIT = Duration.ofSeconds(2);
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(Connector.TIMEOUT_SECONDS);
  private static final Duration QUEUE_LIMIT = Duration.ofMinutes(5);
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(1);

  private final DatabaseSource source;
  private final Semaphore places;
  private final Dialer dialer;
  private final HikariDataSource hikari;

  SourcePool(DatabaseSource source, @Nullable String database, Connector connector) {
    this.source = source;
    this.places = new Semaphore(source.location().maxPoolSize(), true);
    this.dialer = new Dialer(source, database, connector);
    Product product = source.location().product();
    HikariConfig config = new HikariConfig();
    config.setDataSource(dialer);
    config.setPoolName("source-" + source.id());
    config.setMaximumPoolSize(source.location().maxPoolSize());
    config.setMinimumIdle(0);
    config.setIdleTimeout(IDLE_LIMIT.toMillis());
    config.setConnectionTimeout(POLL.toMillis());
    config.setValidationTimeout(VALIDATION_LIMIT.toMillis());
    config.setInitializationFailTimeout(-1);
    config.setReadOnly(true);
    config.setAutoCommit(product == Product.POSTGRESQL || product == Product.TRINO);
    this.hikari = new HikariDataSource(config);
  }

  DatabaseSource source() {
    return source;
  }

  /** Whether the last attempt to connect failed. */
  boolean isFailing() {
    return dialer.failure() != null;
  }

  /** A connection, to be handed to {@link #release} or {@link #discard}. */
  Connection take(ScanContext context) {
    awaitPlace(context);
    try {
      return awaitConnection(context);
    } catch (RuntimeException e) {
      places.release();
      throw e;
    }
  }

  void release(Connection connection) throws SQLException {
    connection.close();
    places.release();
  }

  void discard(Connection connection) {
    try {
      hikari.evictConnection(connection);
    } finally {
      places.release();
    }
  }

  @Override
  public void close() {
    hikari.close();
  }

  private void awaitPlace(ScanContext context) {
    // Waking to look for a cancel would lose the place in the queue, so a cancel interrupts.
    Interruption interruption = new Interruption();
    context.onCancel(interruption::fire);
    boolean placed;
    try {
      placed = context.mayWait(this::takePlace);
    } finally {
      interruption.disarm();
    }
    if (!placed) {
      throw new SluiceException(
          ErrorCode.OUT_OF_RESOURCES,
          "%s had no free connection for %s minutes. Close open results, or raise Max Pool Size in its CONNECTION_OPTIONS."
              .formatted(source, QUEUE_LIMIT.toMinutes()));
    }
  }

  private boolean takePlace(Runnable beforeWait) {
    try {
      if (places.tryAcquire(0, TimeUnit.MILLISECONDS)) {
        return true;
      }
      beforeWait.run();
      return places.tryAcquire(QUEUE_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      beforeWait.run();
      throw new SluiceException(ErrorCode.CANCELLED, "The statement was interrupted.", e);
    }
  }

  private Connection awaitConnection(ScanContext context) {
    long started = System.nanoTime();
    dialer.allowAttempt();
    while (true) {
      context.checkCancelled();
      try {
        return hikari.getConnection();
      } catch (SQLException e) {
        SluiceException failure = dialer.failure();
        if (failure != null) {
          throw new SluiceException(failure.code(), failure.problem(), failure.getCause());
        }
        if (!(e instanceof SQLTransientConnectionException)) {
          throw SourceErrors.translate(source, e);
        }
      }
      // Connections are made one at a time, so each that succeeds extends the wait.
      long now = System.nanoTime();
      if (Math.min(now - started, now - dialer.lastSuccess()) > CONNECT_LIMIT.toNanos()) {
        throw new SluiceException(
            ErrorCode.SOURCE_UNAVAILABLE,
            "%s did not answer within %s seconds. Check that it is running and can be reached."
                .formatted(source, CONNECT_LIMIT.toSeconds()));
      }
    }
  }

  /** Interrupts the thread that made it, but only until that thread disarms it. */
  private static final class Interruption {
    private @Nullable Thread waiter = Thread.currentThread();
    private boolean fired;

    synchronized void fire() {
      if (waiter != null) {
        fired = true;
        waiter.interrupt();
      }
    }

    synchronized void disarm() {
      waiter = null;
      if (fired) {
        Thread.interrupted();
      }
    }
  }
}
