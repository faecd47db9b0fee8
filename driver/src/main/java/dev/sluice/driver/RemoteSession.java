package dev.sluice.driver;

import static java.util.Objects.requireNonNull;

import dev.sluice.wire.Failure;
import dev.sluice.wire.Operation;
import dev.sluice.wire.Protocol;
import dev.sluice.wire.SessionState;
import dev.sluice.wire.Status;
import dev.sluice.wire.WireInput;
import dev.sluice.wire.WireOutput;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session on the server. Any thread may call at any time: each call takes a free lane, so a
 * cancel never queues behind the statement that it is to stop.
 */
final class RemoteSession {
  /** A live server answers every half second, however long the statement runs. */
  private static final int DEFAULT_TIMEOUT_MILLIS = 60_000;

  private static final int LEAST_TIMEOUT_MILLIS = 1000;
  private static final int CLOSE_TIMEOUT_MILLIS = 5000;
  private static final ProgressListener UNHEARD = (percent, bytesFetched) -> {};

  private final ServerAddress address;
  private final List<Lane> lanes = new CopyOnWriteArrayList<>();
  private final Deque<Lane> freeLanes = new ConcurrentLinkedDeque<>();
  private final AtomicInteger laneNumbers = new AtomicInteger();
  private final AtomicLong executionIds = new AtomicLong();
  private final AtomicReference<SessionState> state =
      new AtomicReference<>(new SessionState(0, "", "", "", true, false));
  private volatile String token = "";
  private volatile String serverVersion = "";
  private volatile int networkTimeout;
  private volatile boolean closed;

  private RemoteSession(ServerAddress address) {
    this.address = address;
  }

  static RemoteSession open(ServerAddress address, String user, String password, int timeoutSeconds)
      throws SQLException {
    RemoteSession session = new RemoteSession(address);
    WireOutput login =
        new WireOutput()
            .writeString(user)
            .writeString(password)
            .writeOptionalString(address.database);
    try {
      Call call = session.send(Operation.OPEN, login, toMillis(timeoutSeconds));
      List<String> reply = call.await(in -> List.of(in.readString(), in.readString()), UNHEARD);
      session.token = reply.get(0);
      session.serverVersion = reply.get(1);
      return session;
    } catch (SQLException e) {
      session.disconnect();
      throw e;
    }
  }

  SessionState state() {
    return requireNonNull(state.get());
  }

  String serverVersion() {
    return serverVersion;
  }

  long newExecutionId() {
    return executionIds.incrementAndGet();
  }

  int networkTimeout() {
    return networkTimeout;
  }

  void setNetworkTimeout(int millis) {
    networkTimeout = millis;
  }

  boolean isClosed() {
    return closed;
  }

  void checkOpen() throws SQLException {
    if (closed) {
      throw Errors.of("The connection is closed.", "08003");
    }
  }

  /** Makes a request whose reply has no payload. */
  void command(Operation operation, WireOutput payload) throws SQLException {
    call(operation, payload, in -> true);
  }

  <T> T call(Operation operation, WireOutput payload, Function<WireInput, T> reader)
      throws SQLException {
    return send(operation, payload).await(reader, UNHEARD);
  }

  Call send(Operation operation, WireOutput payload) throws SQLException {
    int limit = networkTimeout;
    return send(
        operation,
        payload,
        limit == 0 ? DEFAULT_TIMEOUT_MILLIS : Math.max(limit, LEAST_TIMEOUT_MILLIS));
  }

  private Call send(Operation operation, WireOutput payload, int timeoutMillis)
      throws SQLException {
    checkOpen();
    // The kilobyte is room for the header.
    if (payload.size() > Protocol.MAX_REQUEST_BYTES - 1024) {
      throw Errors.of(
          "A statement and its parameters may take at most "
              + (Protocol.MAX_REQUEST_BYTES >> 20)
              + " MB. Split it up.",
          "54000");
    }
    Lane lane = freeLanes.pollFirst();
    if (lane == null) {
      lane = new Lane(laneNumbers.getAndIncrement(), address);
      lanes.add(lane);
    }
    lane.send(operation, token, payload, timeoutMillis);
    return new Call(operation, lane, timeoutMillis);
  }

  boolean ping(int timeoutSeconds) {
    try {
      return send(Operation.PING, new WireOutput(), toMillis(timeoutSeconds))
          .await(in -> true, UNHEARD);
    } catch (SQLException e) {
      return false;
    }
  }

  /** Ends the session, which cancels its statements and rolls back. */
  void close() {
    try {
      send(Operation.CLOSE, new WireOutput(), CLOSE_TIMEOUT_MILLIS).await(in -> true, UNHEARD);
    } catch (SQLException ignored) {
      // The session is gone already, or the server will reap it.
    } finally {
      disconnect();
    }
  }

  /** Closes at once for callers, and tells the server on the executor. */
  void abort(Executor executor) {
    if (closed) {
      return;
    }
    disconnect();
    RemoteSession farewell = new RemoteSession(address);
    farewell.token = token;
    try {
      executor.execute(farewell::close);
    } catch (RejectedExecutionException e) {
      farewell.close();
    }
  }

  private void disconnect() {
    closed = true;
    lanes.forEach(Lane::close);
  }

  private static int toMillis(int seconds) {
    return seconds <= 0
        ? DEFAULT_TIMEOUT_MILLIS
        : (int) Math.min(seconds * 1000L, Integer.MAX_VALUE);
  }

  /** A request that was sent. It holds its lane until it is awaited or abandoned. */
  final class Call {
    private final Operation operation;
    private final Lane lane;
    private final int timeoutMillis;

    private Call(Operation operation, Lane lane, int timeoutMillis) {
      this.operation = operation;
      this.lane = lane;
      this.timeoutMillis = timeoutMillis;
    }

    <T> T await(Function<WireInput, T> reader, ProgressListener listener) throws SQLException {
      try {
        return read(reader, listener);
      } catch (IOException e) {
        throw lost(e.getMessage(), e);
      } catch (RuntimeException e) {
        throw lost("its reply is not in Sluice's protocol", e);
      } finally {
        freeLanes.addFirst(lane);
      }
    }

    void abandon() {
      lane.abandon();
      freeLanes.addLast(lane);
    }

    private <T> T read(Function<WireInput, T> reader, ProgressListener listener)
        throws IOException, SQLException {
      // Logging in and out need not wait for a server that is not there.
      boolean isEdge = operation == Operation.OPEN || operation == Operation.CLOSE;
      while (true) {
        WireInput in = new WireInput(lane.receive(timeoutMillis, !(isEdge && lane.isRefused())));
        Status status = in.readEnum(Status.class);
        if (status == Status.DONE) {
          T result = reader.apply(in);
          state.accumulateAndGet(
              SessionState.read(in), (known, sent) -> sent.version > known.version ? sent : known);
          return result;
        } else if (status == Status.FAILED) {
          Failure failure = Failure.read(in);
          if (failure.sqlState.startsWith("08")) {
            disconnect();
          }
          throw Errors.of(failure);
        }
        listener.onProgress(in.readDouble(), in.readLong());
        lane.send(Operation.POLL, token, new WireOutput(), timeoutMillis);
      }
    }

    private SQLException lost(@Nullable String reason, Exception cause) {
      boolean wasClosed = closed;
      disconnect();
      if (wasClosed) {
        return Errors.of("The connection was closed.", "08003", cause);
      } else if (operation == Operation.OPEN) {
        String why = cause instanceof UnknownHostException ? "the host is unknown" : reason;
        return Errors.of(
            "Cannot connect to "
                + address
                + ": "
                + why
                + ". Check the address, and that the gateway is running. "
                + (address.encryption.isOn()
                    ? "Its TLS certificate must name this host, and come from an authority that the JVM or the property trustedCertificates lists."
                    : "If it uses TLS, set the property encrypt to true."),
            "08001",
            cause);
      }
      return Errors.of(
          "The connection to "
              + address
              + " was lost: "
              + reason
              + ". A change that was under way may or may not have been made.",
          "08006",
          cause);
    }
  }
}
