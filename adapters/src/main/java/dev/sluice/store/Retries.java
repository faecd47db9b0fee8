package dev.sluice.store;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** The one place where requests are tried again. The client libraries' own retries are off. */
final class Retries {
  /** A store that answers "not now" gets more tries than one that does not answer. */
  private static final int TRIES_IF_ANSWERED = 6;

  private static final int TRIES_IF_SILENT = 3;

  private final StoreLimits limits;

  /** A thread that waits on a socket cannot be woken, so the caller is never that thread. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-store").build());

  Retries(StoreLimits limits) {
    this.limits = limits;
  }

  /** The request's result, or its last {@link StoreFault}. A cancelled request is abandoned. */
  <T> T run(Supplier<T> request, Runnable checkCancelled) {
    checkCancelled.run();
    Callable<T> tries = () -> tryRepeatedly(request);
    Future<T> outcome = threads.submit(tries);
    try {
      return Parallel.await(outcome, checkCancelled);
    } finally {
      outcome.cancel(true);
    }
  }

  private <T> T tryRepeatedly(Supplier<T> request) throws InterruptedException {
    int silences = 0;
    for (int tries = 1; ; tries++) {
      try {
        return request.get();
      } catch (StoreFault fault) {
        silences += fault.status() == StoreFault.NO_ANSWER ? 1 : 0;
        if (!fault.mayPass()
            || tries == TRIES_IF_ANSWERED
            || silences == TRIES_IF_SILENT
            || fault.retryAfter().compareTo(limits.longestPause()) > 0) {
          throw fault;
        }
        pause(tries, fault.retryAfter());
      }
    }
  }

  private void pause(int tries, Duration asked) throws InterruptedException {
    long backOff = limits.firstPause().toMillis() << (tries - 1);
    // Spread out, so that requests which were throttled together do not return together.
    long spread = ThreadLocalRandom.current().nextLong(backOff / 2, backOff + 1);
    Thread.sleep(Math.max(spread, asked.toMillis()));
  }
}
