package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Overlaps work that mostly waits for a store. */
public final class Parallel {
  private static final int WIDTH = 8;
  private static final long CANCEL_CHECK_MILLIS = 50;

  private Parallel() {}

  /**
   * The results, in order. A failure or a cancellation interrupts the rest, and is thrown only when
   * no work is still running, so that the caller can clean up.
   */
  public static <T, R> List<R> map(List<T> items, ScanContext context, Function<T, R> work) {
    if (items.size() <= 1) {
      return items.stream().map(work).toList();
    }
    Map<Integer, R> results = new ConcurrentHashMap<>();
    AtomicInteger next = new AtomicInteger();
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    Runnable worker =
        () -> {
          for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
            results.put(i, work.apply(items.get(i)));
          }
          if (results.size() == items.size()) {
            outcome.complete(true);
          }
        };
    List<Thread> threads = new ArrayList<>();
    try {
      while (threads.size() < Math.min(WIDTH, items.size())) {
        Thread thread = new Thread(worker, "sluice-fetch");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, cause) -> outcome.completeExceptionally(cause));
        threads.add(thread);
        thread.start();
      }
      await(outcome, context::checkCancelled);
    } finally {
      next.set(items.size());
      threads.forEach(Thread::interrupt);
      threads.forEach(Uninterruptibles::joinUninterruptibly);
    }
    return IntStream.range(0, items.size()).mapToObj(i -> requireNonNull(results.get(i))).toList();
  }

  static <T> T await(Future<T> outcome, Runnable checkCancelled) {
    while (true) {
      try {
        return outcome.get(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        checkCancelled.run();
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      } catch (InterruptedException e) {
        throw interrupted();
      }
    }
  }

  /** Takes a permit, unless the statement is cancelled first. */
  static void acquire(Semaphore permits, ScanContext context) {
    try {
      do {
        context.checkCancelled();
      } while (!permits.tryAcquire(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  static SluiceException interrupted() {
    Thread.currentThread().interrupt();
    return new SluiceException(ErrorCode.CANCELLED, "The download was interrupted.");
  }
}
