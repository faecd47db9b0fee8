package dev.sluice.conformance.soak;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.conformance.soak.Client.Job;
import dev.sluice.conformance.soak.Client.Source;
import dev.sluice.testing.GatewayProcess;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Clients that each start a job as soon as the last has ended, and what came of the jobs. */
final class Crowd implements AutoCloseable {
  /** For a connection that died unseen in its pool, or a request that was being tried again. */
  private static final Duration AFTER_RESTART = Duration.ofSeconds(5);

  private static final Duration HUNG = Duration.ofMinutes(2);
  private static final String SOURCE_UNAVAILABLE = "HV00N";

  final Multiset<Job> right = ConcurrentHashMultiset.create();
  final Multiset<Job> excused = ConcurrentHashMultiset.create();
  final Multiset<String> wrongAnswers = ConcurrentHashMultiset.create();
  final Multiset<String> otherErrors = ConcurrentHashMultiset.create();

  private final List<Client> clients = new ArrayList<>();
  private final Map<Source, Instant> excusedUntil = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ScheduledExecutorService canceller = Executors.newScheduledThreadPool(2);

  Crowd(GatewayProcess gateway, int size) throws SQLException {
    for (int number = 0; number < size; number++) {
      clients.add(new Client(gateway.connect(), number, canceller));
    }
  }

  /** Keeps so many clients busy for so long, and returns the right answers in a second. */
  double work(int count, List<Job> jobs, Duration time)
      throws InterruptedException, ExecutionException {
    int before = right.size();
    Instant start = Instant.now();
    List<Callable<Client>> loops =
        clients.stream()
            .limit(count)
            .<Callable<Client>>map(client -> () -> loop(client, jobs, start.plus(time)))
            .toList();
    for (Future<Client> loop :
        threads.invokeAll(loops, time.plus(HUNG).toMillis(), TimeUnit.MILLISECONDS)) {
      if (loop.isCancelled()) {
        throw new IllegalStateException(
            "A client had no answer " + HUNG.toSeconds() + " s after the end.");
      }
      loop.get();
    }
    return (right.size() - before) * 1000.0 / Duration.between(start, Instant.now()).toMillis();
  }

  /** Jobs that need the source may fail while this runs. */
  void restart(Source source, Runnable restart) {
    excusedUntil.put(source, Instant.MAX);
    restart.run();
    excusedUntil.put(source, Instant.now().plus(AFTER_RESTART));
  }

  @Override
  public void close() throws SQLException {
    threads.shutdownNow();
    canceller.shutdownNow();
    for (Client client : clients) {
      client.close();
    }
  }

  private Client loop(Client client, List<Job> jobs, Instant end) {
    for (Instant start = Instant.now(); start.isBefore(end); start = Instant.now()) {
      Job job = client.pick(jobs);
      try {
        client.run(job);
        right.add(job);
      } catch (Client.WrongAnswer e) {
        wrongAnswers.add(job + ": " + e.getMessage());
      } catch (SQLException e) {
        if (SOURCE_UNAVAILABLE.equals(e.getSQLState()) && metRestart(job, start)) {
          excused.add(job);
        } else {
          otherErrors.add(job + ": " + e.getSQLState() + " " + e.getMessage());
        }
      }
    }
    return client;
  }

  private boolean metRestart(Job job, Instant start) {
    return job.sources.stream()
        .anyMatch(source -> start.isBefore(excusedUntil.getOrDefault(source, Instant.MIN)));
  }
}
