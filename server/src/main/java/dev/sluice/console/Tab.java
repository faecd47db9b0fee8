package dev.sluice.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.protocol.Activity;
import dev.sluice.session.Session;
import dev.sluice.wire.Release;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The session of one browser tab, and the scripts that it has running. */
final class Tab implements AutoCloseable {
  private static final Duration IDLE_LIMIT = Duration.ofHours(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(400);
  private static final int MOST_JOBS = 8;
  private static final int MOST_ROWS = 100_000;
  private static final int PAST_REQUESTS = 200;

  private final Session session;
  private final Activity activity;
  private final Map<String, Job> jobs = new ConcurrentHashMap<>();

  Tab(Session session, InstantSource clock) {
    this.session = session;
    this.activity = new Activity(clock);
  }

  CompletableFuture<ObjectNode> act(String action, JsonNode body, Executor workers) {
    activity.touch();
    String id = body.path("id").asText();
    return switch (action) {
      case "state" -> completedFuture(state());
      case "requests" -> completedFuture(requests(body.path("login").asText()));
      case "run" -> {
        start(id, body, workers);
        yield poll(id, workers);
      }
      case "poll" -> poll(id, workers);
      case "cancel" -> {
        Optional.ofNullable(jobs.get(id)).ifPresent(Job::cancel);
        yield completedFuture(state());
      }
      default -> throw new SluiceException(ErrorCode.BAD_REQUEST, "The console has no such call.");
    };
  }

  ObjectNode state() {
    Session.State state = session.state();
    return JsonNodeFactory.instance
        .objectNode()
        .put("user", state.user())
        .put("database", state.database())
        .put("session", session.id())
        .put("version", Release.VERSION);
  }

  private synchronized void start(String id, JsonNode body, Executor workers) {
    if (jobs.size() >= MOST_JOBS || jobs.containsKey(id)) {
      throw new SluiceException(
          ErrorCode.BUSY,
          "A tab may run %s scripts at once. Wait for one to end.".formatted(MOST_JOBS));
    }
    int rows = Ints.constrainToRange(body.path("rows").asInt(), 1, MOST_ROWS);
    jobs.put(id, Job.start(session, body.path("sql").asText(), rows, workers));
  }

  /** The job's outcome, which is given once, or after a short wait its progress. */
  private CompletableFuture<ObjectNode> poll(String id, Executor workers) {
    Job job = jobs.get(id);
    if (job == null) {
      throw new SluiceException(
          ErrorCode.BAD_REQUEST, "The script's results are gone. Run it again.");
    }
    return job.await()
        .thenApply(Optional::of)
        .completeOnTimeout(Optional.empty(), POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
        .thenApplyAsync(
            outcome -> {
              outcome.ifPresent(done -> jobs.remove(id));
              return outcome.orElseGet(job::progress).set("state", state());
            },
            workers);
  }

  /** All that are unfinished, and the latest of the others. */
  private ObjectNode requests(String login) {
    ObjectNode reply = JsonNodeFactory.instance.objectNode();
    ArrayNode list = reply.putArray("requests");
    int past = 0;
    for (Map<String, @Nullable Object> request : session.requests().toList()) {
      boolean wanted =
          login.isEmpty() || login.equalsIgnoreCase((String) request.get("login_name"));
      if (wanted && (request.get("end_time") == null || past++ < PAST_REQUESTS)) {
        ObjectNode row = list.addObject();
        request.forEach((column, value) -> row.put(column, Objects.toString(value, null)));
      }
    }
    return reply;
  }

  Optional<SluiceException> lapse() {
    return session.lapse();
  }

  /** Asked once in each round of the reaper, which also ends the jobs that nobody waits for. */
  boolean isAbandoned() {
    jobs.forEach(
        (id, job) -> {
          if (job.isAbandoned()) {
            job.cancel();
            jobs.remove(id);
          }
        });
    return lapse().isPresent() || activity.isIdleFor(IDLE_LIMIT);
  }

  @Override
  public void close() {
    jobs.values().forEach(Job::cancel);
    session.close();
  }
}
