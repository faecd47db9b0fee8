package dev.sluice.database;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.scan.SpoolingReader;
import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One statement's only connection to a database. A connection streams one result at a time, so when
 * another is wanted, the rest of the open one is first written to disk.
 */
final class ConnectionLease implements SourceLease, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionLease.class);
  private static final int GRACE_MILLIS = 500;
  private static final int INTERRUPT_ATTEMPTS = 3;

  /** Work for the connection. */
  interface Call<T> {
    T run() throws SQLException;
  }

  /**
   * What a lease needs from its surroundings.
   *
   * @param background runs what may wait on a source that does not answer
   * @param onReturn runs once the pool has the connection back
   */
  record Surroundings(
      ScanContext context, Path spillFolder, Executor background, Runnable onReturn) {}

  private final SourcePool pool;
  private final DatabaseSource source;
  private final Connection pooled;
  private final Link link;
  private final Surroundings surroundings;
  private final ScanContext context;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Guards the link and the two fields below. */
  private final ReentrantLock lock = new ReentrantLock();

  private final List<SpoolingReader> readers = new ArrayList<>();
  private @Nullable QueryReader lastQuery;

  ConnectionLease(SourcePool pool, Surroundings surroundings) {
    this.pool = pool;
    this.source = pool.source();
    this.surroundings = surroundings;
    this.context = surroundings.context();
    this.pooled = pool.take(context);
    try {
      this.link = Connector.link(source.location().product(), pooled.unwrap(Connection.class));
    } catch (SQLException e) {
      pool.discard(pooled);
      throw SourceErrors.translate(source, e);
    }
  }

  @Override
  public Product product() {
    return link.product();
  }

  @Override
  public RemoteTable describe(String location) {
    return withCatalog(() -> catalog().table(TablePath.ofTable(source, location)));
  }

  List<String> run(String sql) {
    return withCatalog(() -> link.run(sql));
  }

  RemoteCatalog catalog() {
    return new RemoteCatalog(source, link);
  }

  <T> T withCatalog(Call<T> call) {
    return locked(
        () -> {
          makeWay();
          return call.run();
        });
  }

  @Override
  public Scan scan(String sql, List<String> names, List<DataType> types, long estimatedRows) {
    return new Scan() {
      @Override
      public List<DataType> columnTypes() {
        return types;
      }

      @Override
      public long estimatedRows() {
        return estimatedRows;
      }

      @Override
      public Pass start(List<Integer> columns) {
        RowReader reader = new PassReader(new QueryReader.Query(sql, names, types, columns));
        return () -> reader;
      }
    };
  }

  /** Runs its query when the first rows are wanted. */
  private final class PassReader implements RowReader {
    private final QueryReader.Query query;
    private volatile @Nullable SpoolingReader rows;

    PassReader(QueryReader.Query query) {
      this.query = query;
    }

    @Override
    public boolean read(RowBatch batch) {
      return locked(() -> started().read(batch));
    }

    private SpoolingReader started() throws SQLException {
      SpoolingReader started = rows;
      if (started == null) {
        makeWay();
        QueryReader reader = new QueryReader(source, query, link.query(query.sql()), context);
        lastQuery = reader;
        started =
            new SpoolingReader(reader, query.wantedTypes(), surroundings.spillFolder(), () -> {});
        readers.add(started);
        rows = started;
      }
      return started;
    }

    @Override
    public void close() {
      SpoolingReader started = rows;
      if (started != null) {
        started.close();
      }
    }
  }

  private void makeWay() throws SQLException {
    QueryReader last = lastQuery;
    if (last != null && !last.isFinished()) {
      readers.get(readers.size() - 1).spool();
      last.finish();
    }
  }

  private <T> T locked(Call<T> call) {
    lock.lock();
    try {
      context.checkCancelled();
      if (closed.get()) {
        throw new SluiceException(ErrorCode.CANCELLED, "The statement has been closed.");
      }
      return call.run();
    } catch (SQLException e) {
      context.checkCancelled();
      throw SourceErrors.translate(source, e);
    } finally {
      lock.unlock();
    }
  }

  /** Any thread may call it, and none waits for a source that is still at work. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    boolean idle = false;
    if (lock.tryLock()) {
      idle = lastQuery == null || lastQuery.isFinished();
      lock.unlock();
    }
    surroundings.background().execute(idle ? this::handBack : this::tearDown);
  }

  private void handBack() {
    try {
      closeReaders();
      // Through the pool's wrapper, which lifts the limit again.
      if (source.location().product() != Product.OTHER) {
        pooled.setNetworkTimeout(Runnable::run, Connector.TIMEOUT_SECONDS * 1000);
      }
      link.endTransaction();
      pool.release(pooled);
    } catch (SQLException | RuntimeException e) {
      LOG.debug("{} lost a connection.", source, e);
      pool.discard(pooled);
    } finally {
      surroundings.onReturn().run();
    }
  }

  private void tearDown() {
    try {
      // An interrupt is lost if it overtakes the query, so it is repeated while a reader waits.
      boolean stopped = false;
      for (int i = 0; i < INTERRUPT_ATTEMPTS && !stopped; i++) {
        attempt(link::interrupt);
        stopped =
            Uninterruptibles.tryLockUninterruptibly(lock, GRACE_MILLIS, TimeUnit.MILLISECONDS);
      }
      if (stopped) {
        lock.unlock();
      }
      attempt(() -> link.connection.abort(Runnable::run));
      closeReaders();
    } finally {
      pool.discard(pooled);
      surroundings.onReturn().run();
    }
  }

  private void closeReaders() {
    lock.lock();
    try {
      readers.forEach(SpoolingReader::close);
    } finally {
      lock.unlock();
    }
  }

  private void attempt(Step step) {
    try {
      step.run();
    } catch (SQLException e) {
      LOG.debug("{} could not be told to stop.", source, e);
    }
  }

  private interface Step {
    void run() throws SQLException;
  }
}
