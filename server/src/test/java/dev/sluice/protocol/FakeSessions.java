package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.security.Claim;
import dev.sluice.session.Description;
import dev.sluice.session.Execution;
import dev.sluice.session.Parameter;
import dev.sluice.session.Request;
import dev.sluice.session.Result;
import dev.sluice.session.ResultColumn;
import dev.sluice.session.Session;
import dev.sluice.session.SessionFactory;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sessions that run a toy language. Statements are parted by semicolons:
 *
 * <ul>
 *   <li>{@code numbers N} gives N rows of a number and its name; with {@code fail} or {@code block}
 *       after it, that happens in place of the end
 *   <li>{@code table}, or any SELECT, gives the rows of {@link #setTable}
 *   <li>{@code insert}, {@code warn}, {@code use NAME}, {@code fail} and {@code crash}
 *   <li>{@code block} waits for a cancel or for {@link #unblock}
 * </ul>
 */
final class FakeSessions implements SessionFactory {
  static final List<Column> NUMBERS =
      List.of(
          new Column("n", DataType.BIGINT, false), new Column("name", DataType.varchar(40), true));

  final List<Request> requests = new CopyOnWriteArrayList<>();
  final List<String> calls = new CopyOnWriteArrayList<>();
  final AtomicInteger inserts = new AtomicInteger();
  final AtomicInteger openSessions = new AtomicInteger();
  final AtomicInteger openExecutions = new AtomicInteger();
  final AtomicLong rowsMade = new AtomicLong();

  /** Gains a permit whenever a statement starts to block. */
  final Semaphore blocked = new Semaphore(0);

  private final CompletableFuture<Void> unblocked = new CompletableFuture<>();
  private volatile List<Column> columns = NUMBERS;
  private volatile List<Object[]> rows = List.of();

  void setTable(List<Column> newColumns, List<Object[]> newRows) {
    columns = newColumns;
    rows = newRows;
  }

  void unblock() {
    unblocked.complete(null);
  }

  Request lastRequest() {
    return requests.get(requests.size() - 1);
  }

  List<Object> lastParameters() {
    return lastRequest().parameters().stream().map(Parameter::value).toList();
  }

  @Override
  public Session open(Claim claim, @Nullable String database) {
    if (!claim.secret().equals("secret")) {
      throw new SluiceException(ErrorCode.LOGIN_FAILED, "Login failed.");
    }
    openSessions.incrementAndGet();
    return new FakeSession(claim.user(), database == null ? "sluice" : database);
  }

  private static List<ResultColumn> described(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                new ResultColumn(
                    column, new ResultColumn.Origin("sluice", "dbo", "t", column.name())))
        .toList();
  }

  private final class FakeSession implements Session {
    private final String user;
    private volatile String database;
    private volatile String schema = "dbo";
    private volatile boolean autoCommit = true;
    private volatile boolean readOnly;

    FakeSession(String user, String database) {
      this.user = user;
      this.database = database;
    }

    @Override
    public Execution execute(Request request) {
      requests.add(request);
      openExecutions.incrementAndGet();
      return new FakeExecution(this, request);
    }

    @Override
    public Optional<Execution> executeAsOneInsert(List<Request> entries) {
      return Optional.empty();
    }

    @Override
    public Description describe(String sql) {
      int count = (int) sql.chars().filter(character -> character == '?').count();
      return new Description(
          Collections.nCopies(count, DataType.decimal(9, 2)),
          sql.startsWith("numbers") ? described(NUMBERS) : List.of());
    }

    @Override
    public String id() {
      return "SID1";
    }

    @Override
    public Stream<Map<String, Object>> requests() {
      return Stream.empty();
    }

    @Override
    public State state() {
      return new State(user, database, schema, autoCommit, readOnly);
    }

    @Override
    public Optional<SluiceException> lapse() {
      return Optional.empty();
    }

    @Override
    public void setDatabase(String name) {
      if (name.equals("missing")) {
        throw new SluiceException(ErrorCode.OBJECT_NOT_FOUND, "No such database.");
      }
      database = name;
    }

    @Override
    public void setSchema(String name) {
      schema = name;
    }

    @Override
    public void setAutoCommit(boolean on) {
      autoCommit = on;
    }

    @Override
    public void setReadOnly(boolean on) {
      readOnly = on;
    }

    @Override
    public void commit() {
      calls.add("commit");
    }

    @Override
    public void rollback() {
      calls.add("rollback");
    }

    @Override
    public void close() {
      openSessions.decrementAndGet();
    }
  }

  private final class FakeExecution implements Execution {
    private final FakeSession session;
    private final Iterator<String> statements;
    private final List<Warning> warnings = new ArrayList<>();
    private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    FakeExecution(FakeSession session, Request request) {
      this.session = session;
      this.statements = List.of(request.sql().split(";")).iterator();
    }

    @Override
    public Optional<Result> next() {
      String[] words = statements.next().trim().split(" ");
      if (words[0].equals("numbers")) {
        String ending = words.length > 2 ? words[2] : "";
        return Optional.of(
            rowsOf(
                NUMBERS,
                Integer.parseInt(words[1]),
                row -> new Object[] {(long) row, "number " + row},
                ending));
      } else if (words[0].equals("table") || words[0].equals("SELECT")) {
        return Optional.of(rowsOf(columns, rows.size(), rows::get, ""));
      } else if (words[0].equals("use")) {
        session.setDatabase(words[1]);
      }
      act(words[0]);
      return Optional.of(new Result.Count(words[0].equals("insert") ? 1 : 0));
    }

    private void act(String action) {
      switch (action) {
        case "insert" -> inserts.incrementAndGet();
        case "warn" -> warnings.add(new Warning("01000", "3 rows were rejected."));
        case "fail" -> throw new SluiceException(ErrorCode.DIVISION_BY_ZERO, "Division by zero.");
        case "crash" -> throw new IllegalStateException("key=hunter2");
        case "block" -> {
          blocked.release();
          CompletableFuture.anyOf(cancelled, unblocked).join();
        }
        default -> {}
      }
      if (cancelled.isDone()) {
        throw new SluiceException(ErrorCode.CANCELLED, "Cancelled.");
      }
    }

    private Result rowsOf(
        List<Column> shape, int count, IntFunction<Object[]> source, String ending) {
      return new Result.Rows(
          described(shape),
          new RowReader() {
            private int next;

            @Override
            public boolean read(RowBatch batch) {
              act(next == count ? ending : "");
              while (next < count && !batch.isFull()) {
                Object[] row = source.apply(next++);
                for (int i = 0; i < row.length; i++) {
                  batch.column(i).set(batch.size(), row[i]);
                }
                batch.addRows(1);
              }
              rowsMade.addAndGet(batch.size());
              return batch.size() > 0;
            }

            @Override
            public void close() {}
          });
    }

    @Override
    public boolean hasNext() {
      return statements.hasNext();
    }

    @Override
    public List<Warning> takeWarnings() {
      List<Warning> taken = List.copyOf(warnings);
      warnings.clear();
      return taken;
    }

    @Override
    public Progress progress() {
      return new Progress(42, 1234);
    }

    @Override
    public void cancel() {
      cancelled.complete(null);
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        openExecutions.decrementAndGet();
      }
      cancel();
    }
  }
}
