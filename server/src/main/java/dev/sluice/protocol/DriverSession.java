package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Description;
import dev.sluice.session.Execution;
import dev.sluice.session.Request;
import dev.sluice.session.Session;
import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.Operation;
import dev.sluice.wire.SessionState;
import dev.sluice.wire.Status;
import dev.sluice.wire.WireInput;
import dev.sluice.wire.WireOutput;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One connection of our driver: turns its requests into calls on a {@link Session}. */
final class DriverSession implements AutoCloseable {
  static final int MAX_OPEN_EXECUTIONS = 256;

  /** A decoded request, ready to run on a worker. */
  record Work(Supplier<WireOutput> reply, Supplier<Execution.Progress> progress) {}

  private final Session session;
  private final InstantSource clock;
  private final Activity activity;
  private final Lanes lanes = new Lanes();
  private final Map<Long, EventStream> executions = new ConcurrentHashMap<>();
  private long stateVersion;

  DriverSession(Session session, InstantSource clock) {
    this.session = session;
    this.clock = clock;
    this.activity = new Activity(clock);
  }

  Lanes lanes() {
    return lanes;
  }

  Work decode(Operation operation, WireInput in) {
    return switch (operation) {
      case EXECUTE -> execute(in);
      case BATCH -> batch(in);
      case CONTINUE -> resume(in.readLong(), in.readBoolean());
      case CANCEL -> command(id -> find(id).ifPresent(EventStream::cancel), in.readLong());
      case RELEASE -> command(this::release, in.readLong());
      case DESCRIBE -> describe(in.readString());
      case SET_DATABASE -> command(session::setDatabase, in.readString());
      case SET_SCHEMA -> command(session::setSchema, in.readString());
      case SET_AUTO_COMMIT -> command(session::setAutoCommit, in.readBoolean());
      case SET_READ_ONLY -> command(session::setReadOnly, in.readBoolean());
      case COMMIT -> work(out -> session.commit());
      case ROLLBACK -> work(out -> session.rollback());
      case PING -> work(out -> {});
      case OPEN, POLL, CLOSE -> throw new IllegalArgumentException(operation + " has no lane");
    };
  }

  private Work execute(WireInput in) {
    long id = in.readLong();
    Duration timeout = Duration.ofSeconds(Math.max(0, in.readInt()));
    long maxRows = Math.max(0, in.readLong());
    int fetchSize = in.readInt();
    Request request = new Request(in.readString(), Parameters.read(in), maxRows, timeout, false);
    return begin(id, EventStream.ofScript(session, request, fetchSize, clock));
  }

  private Work batch(WireInput in) {
    long id = in.readLong();
    Duration timeout = Duration.ofSeconds(Math.max(0, in.readInt()));
    List<Request> entries = new ArrayList<>();
    String sql = "";
    while (in.readBoolean()) {
      sql = Objects.requireNonNullElse(in.readOptionalString(), sql);
      entries.add(new Request(sql, Parameters.read(in), 0, timeout, false));
    }
    return begin(id, EventStream.ofBatch(session, entries, clock));
  }

  /** Registers the execution before a worker has it, so that a cancel finds it at once. */
  private Work begin(long id, EventStream stream) {
    if (executions.size() >= MAX_OPEN_EXECUTIONS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A connection may have at most "
              + MAX_OPEN_EXECUTIONS
              + " unfinished results. Close some.");
    }
    if (executions.putIfAbsent(id, stream) != null) {
      throw new SluiceException(ErrorCode.BAD_REQUEST, "The execution id is in use.");
    }
    return resume(id, false);
  }

  private Work resume(long id, boolean skipRows) {
    EventStream stream = find(id).orElseThrow(Failures::resultGone);
    Consumer<WireOutput> events =
        out -> {
          if (!stream.writeEvents(out, skipRows)) {
            release(id);
          }
        };
    return new Work(() -> reply(events), stream::progress);
  }

  private Work describe(String sql) {
    return work(
        out -> {
          Description description = session.describe(sql);
          ColumnInfo.writeAll(
              out, description.parameterTypes().stream().map(Columns::ofParameter).toList());
          ColumnInfo.writeAll(out, Columns.of(description.columns()));
        });
  }

  private <T> Work command(Consumer<T> action, T argument) {
    return work(out -> action.accept(argument));
  }

  private Work work(Consumer<WireOutput> payload) {
    return new Work(() -> reply(payload), () -> EventStream.UNKNOWN_PROGRESS);
  }

  WireOutput reply(Consumer<WireOutput> payload) {
    return activity.during(
        () -> {
          WireOutput out = new WireOutput().writeEnum(Status.DONE);
          payload.accept(out);
          return state().write(out);
        });
  }

  WireOutput closeAndReply() {
    WireOutput reply = reply(out -> {});
    close();
    return reply;
  }

  private synchronized SessionState state() {
    Session.State state = session.state();
    return new SessionState(
        ++stateVersion,
        state.user(),
        state.database(),
        state.schema(),
        state.autoCommit(),
        state.readOnly());
  }

  private Optional<EventStream> find(long id) {
    return Optional.ofNullable(executions.get(id));
  }

  private void release(long id) {
    Optional.ofNullable(executions.remove(id)).ifPresent(Failures::logged);
  }

  Optional<SluiceException> lapse() {
    return session.lapse();
  }

  /** Notes a message from the client. */
  void heard() {
    activity.touch();
  }

  /** Asked once in each round of the reaper. The driver does not poll for rows it fetches ahead. */
  boolean isAbandoned() {
    boolean fetches = executions.values().stream().anyMatch(EventStream::hasOpenRows);
    return lapse().isPresent()
        || activity.isIdleFor(Activity.SESSION_IDLE_LIMIT)
        || activity.runsUnheardFor(
            fetches ? Activity.UNPOLLED_WORK_ROUNDS : Activity.POLLED_WORK_ROUNDS);
  }

  void reapIdleExecutions() {
    executions.forEach(
        (id, stream) -> {
          if (stream.isAbandoned()) {
            release(id);
          }
        });
  }

  @Override
  public void close() {
    executions.keySet().forEach(this::release);
    session.close();
  }
}
