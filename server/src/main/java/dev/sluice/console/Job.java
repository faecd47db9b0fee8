package dev.sluice.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import dev.sluice.protocol.Activity;
import dev.sluice.protocol.Failures;
import dev.sluice.session.Execution;
import dev.sluice.session.Request;
import dev.sluice.session.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A script that runs to its end on a worker, while the page asks how far it is. */
final class Job {
  private final CompletableFuture<ObjectNode> outcome = new CompletableFuture<>();
  private final AtomicInteger silentRounds = new AtomicInteger();
  private volatile @Nullable Execution execution;
  private volatile boolean cancelled;

  private Job() {}

  static Job start(Session session, String sql, int mostRows, Executor workers) {
    Job job = new Job();
    workers.execute(() -> job.outcome.complete(job.run(session, sql, mostRows)));
    return job;
  }

  private ObjectNode run(Session session, String sql, int mostRows) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    Transcript transcript = new Transcript(mostRows);
    // One more row shows whether there are more.
    Request request = new Request(sql, List.of(), mostRows + 1L, Duration.ZERO, false);
    try (Execution script = session.execute(request)) {
      execution = script;
      try {
        while (script.hasNext()) {
          if (cancelled) {
            throw Failures.cancelled();
          }
          script.next().ifPresent(transcript::add);
          transcript.add(script.takeWarnings());
        }
      } finally {
        transcript.add(script.takeWarnings());
      }
    } catch (RuntimeException | Error e) {
      transcript.fail(e);
    }
    return transcript.json().put("milliseconds", stopwatch.elapsed().toMillis());
  }

  /** Notes that the page still waits. */
  CompletableFuture<ObjectNode> await() {
    silentRounds.set(0);
    return outcome;
  }

  ObjectNode progress() {
    Execution script = execution;
    Execution.Progress progress =
        script == null ? new Execution.Progress(-1, 0) : script.progress();
    return JsonNodeFactory.instance
        .objectNode()
        .put("running", true)
        .put("percent", progress.percent())
        .put("bytesFetched", progress.bytesFetched());
  }

  void cancel() {
    cancelled = true;
    Execution script = execution;
    if (script != null) {
      script.cancel();
    }
  }

  /** Each call is a round of the reaper. */
  boolean isAbandoned() {
    return silentRounds.incrementAndGet() >= Activity.POLLED_WORK_ROUNDS;
  }
}
