package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBTableFunctionState;
import org.jspecify.annotations.Nullable;

/**
 * The one table function through which Java feeds rows to the engine. Table functions cannot be
 * dropped, so it takes the number under which a statement registered its {@link Scan}.
 */
final class ScanFunction
    implements DuckDBTableFunction<ScanFunction.Entry, ScanFunction.Run, ScanFunction.Worker> {
  static final String NAME = "sluice_scan";

  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
  private final AtomicLong handles = new AtomicLong();

  /** A registered scan, with its open readers: the engine does not say when it stops early. */
  static final class Entry {
    private final Scan scan;
    private final Set<Worker> workers = new HashSet<>();
    private boolean closed;

    private Entry(Scan scan) {
      this.scan = scan;
    }

    private synchronized void add(Worker worker) {
      if (closed) {
        throw new SluiceException(ErrorCode.CANCELLED, "The statement was closed.");
      }
      workers.add(worker);
    }

    private synchronized void close() {
      closed = true;
      workers.forEach(Worker::close);
    }
  }

  record Run(Scan.Pass pass, List<DataType> types) {}

  /** One engine thread's share of a pass. */
  static final class Worker implements DuckDBTableFunctionState {
    private @Nullable RowReader reader;
    private @Nullable RowBatch batch;
    private boolean closed;

    private synchronized int fill(Run run, DuckDBDataChunkWriter chunk) {
      if (closed) {
        return 0;
      }
      if (reader == null || batch == null) {
        batch = new RowBatch(run.types());
        reader = run.pass().newReader();
      }
      batch.clear();
      if (!reader.read(batch)) {
        close();
        return 0;
      }
      for (int i = 0; i < batch.columnCount(); i++) {
        VectorWriter.copy(batch.column(i), batch.size(), chunk.vector(i));
      }
      return batch.size();
    }

    @Override
    public synchronized void close() {
      closed = true;
      if (reader != null) {
        reader.close();
      }
      reader = null;
      batch = null;
    }
  }

  /** The scans of one statement. */
  final class Registrations implements AutoCloseable {
    private final List<Long> own = new ArrayList<>();

    long add(Scan scan) {
      long handle = handles.incrementAndGet();
      entries.put(handle, new Entry(scan));
      own.add(handle);
      return handle;
    }

    @Override
    public void close() {
      own.stream().map(entries::remove).filter(Objects::nonNull).forEach(Entry::close);
    }
  }

  void register(Connection connection) throws SQLException {
    try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
      builder
          .withName(NAME)
          .withParameter(DuckDBColumnType.BIGINT)
          .withProjectionPushdown()
          .withFunction(this)
          .register(connection);
    }
  }

  Registrations registrations() {
    return new Registrations();
  }

  @Override
  public Entry bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Entry entry = requireNonNull(entries.get(info.getParameter(0).getLong()));
    List<DataType> types = entry.scan.columnTypes();
    for (int i = 0; i < types.size(); i++) {
      try (DuckDBLogicalType type = Transport.logicalType(types.get(i))) {
        info.addResultColumn("f" + i, type);
      }
    }
    info.setCardinality(entry.scan.estimatedRows(), false);
    return entry;
  }

  @Override
  public Run init(DuckDBTableFunctionInitInfo info) {
    Scan scan = info.<Entry>getBindData().scan;
    List<Integer> columns =
        LongStream.range(0, info.getColumnCount())
            .mapToObj(i -> Math.toIntExact(info.getColumnIndex(i)))
            .toList();
    info.setMaxThreads(scan.parallelism());
    return EngineErrors.carried(
        () -> new Run(scan.start(columns), columns.stream().map(scan.columnTypes()::get).toList()));
  }

  @Override
  public Worker localInit(DuckDBTableFunctionInitInfo info) {
    Worker worker = new Worker();
    info.<Entry>getBindData().add(worker);
    return worker;
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
    return EngineErrors.carried(
        () -> info.<Worker>getLocalInitData().fill(info.getInitData(), chunk));
  }
}
