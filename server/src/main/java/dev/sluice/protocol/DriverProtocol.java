package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Claim;
import dev.sluice.session.Execution;
import dev.sluice.session.SessionFactory;
import dev.sluice.wire.Failure;
import dev.sluice.wire.Operation;
import dev.sluice.wire.Protocol;
import dev.sluice.wire.Release;
import dev.sluice.wire.Status;
import dev.sluice.wire.WireInput;
import dev.sluice.wire.WireOutput;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** The server's end of {@link Protocol}: logs clients in and finds each request's session. */
final class DriverProtocol implements AutoCloseable {
  private static final int TOKEN_BYTES = 24;

  private final SessionFactory factory;
  private final Executor workers;
  private final InstantSource clock;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, DriverSession> sessions = new ConcurrentHashMap<>();

  DriverProtocol(SessionFactory factory, Executor workers, InstantSource clock) {
    this.factory = factory;
    this.workers = workers;
    this.clock = clock;
  }

  CompletableFuture<HttpReply> serve(byte[] body, String client) {
    CompletableFuture<WireOutput> reply;
    try {
      reply = dispatch(new WireInput(body), client);
    } catch (SluiceException e) {
      reply = refuse(Failures.of(e));
    } catch (RuntimeException e) {
      reply = refuse(Failures.of(ErrorCode.BAD_REQUEST, "The request is malformed."));
    }
    return reply.thenApply(
        out -> new HttpReply(HttpStatus.OK_200, Protocol.CONTENT_TYPE, out.toBuffer()));
  }

  /** Only decodes: whatever touches a session runs on a worker. */
  private CompletableFuture<WireOutput> dispatch(WireInput in, String client) {
    int version = in.readByte();
    if (version != Protocol.VERSION) {
      return refuse(
          new Failure(
              0,
              "08004",
              "The driver speaks protocol %s and the server protocol %s. Use the driver of Sluice %s."
                  .formatted(version, Protocol.VERSION, Release.VERSION)));
    }
    Operation operation = in.readEnum(Operation.class);
    String token = in.readString();
    int lane = in.readInt();
    long sequence = in.readLong();
    if (operation == Operation.OPEN) {
      Claim claim = new Claim(client, in.readString(), in.readString());
      String database = in.readOptionalString();
      return onWorker(() -> open(claim, database));
    }
    DriverSession session = sessions.get(token);
    if (session == null) {
      return refuse(Failure.UNKNOWN_SESSION);
    }
    if (operation == Operation.CLOSE) {
      sessions.remove(token);
      return onWorker(session::closeAndReply);
    }
    session.heard();
    Optional<SluiceException> lapse = session.lapse();
    if (lapse.isPresent()) {
      sessions.remove(token);
      return onWorker(
          () -> {
            Failures.logged(session);
            throw lapse.get();
          });
    }
    Lanes.Call call =
        operation == Operation.POLL
            ? session.lanes().find(lane, sequence)
            : session.lanes().startOnce(lane, sequence, () -> start(session.decode(operation, in)));
    return replyOrProgress(call);
  }

  private WireOutput open(Claim claim, @Nullable String database) {
    DriverSession session = new DriverSession(factory.open(claim, database), clock);
    byte[] secret = new byte[TOKEN_BYTES];
    random.nextBytes(secret);
    String token = Base64.getEncoder().encodeToString(secret);
    sessions.put(token, session);
    return session.reply(out -> out.writeString(token).writeString(Release.VERSION));
  }

  private Lanes.Call start(DriverSession.Work work) {
    return new Lanes.Call(onWorker(work.reply()), work.progress());
  }

  private CompletableFuture<WireOutput> onWorker(Supplier<WireOutput> work) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.get();
          } catch (RuntimeException | Error e) {
            return failed(Failures.of(e));
          }
        },
        workers);
  }

  private CompletableFuture<WireOutput> replyOrProgress(Lanes.Call call) {
    return call.reply()
        .copy()
        .orTimeout(Protocol.POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionallyComposeAsync(
            timeout ->
                call.reply().isDone()
                    ? call.reply()
                    : CompletableFuture.completedFuture(pending(call.progress().get())),
            workers);
  }

  private static WireOutput pending(Execution.Progress progress) {
    return new WireOutput()
        .writeEnum(Status.PENDING)
        .writeDouble(progress.percent())
        .writeLong(progress.bytesFetched());
  }

  private static WireOutput failed(Failure failure) {
    return failure.write(new WireOutput().writeEnum(Status.FAILED));
  }

  private static CompletableFuture<WireOutput> refuse(Failure failure) {
    return CompletableFuture.completedFuture(failed(failure));
  }

  void reapIdle() {
    sessions.forEach(
        (token, session) -> {
          if (session.isAbandoned()) {
            sessions.remove(token);
            Failures.logged(session);
          } else {
            session.reapIdleExecutions();
          }
        });
  }

  @Override
  public void close() {
    sessions.values().forEach(Failures::logged);
    sessions.clear();
  }
}
