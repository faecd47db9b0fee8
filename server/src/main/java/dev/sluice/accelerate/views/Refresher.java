package dev.sluice.accelerate.views;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.catalog.View;
import dev.sluice.engine.ViewTables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.transaction.Transactions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refreshes stale views, and frees the rows of dropped and disabled ones, one at a time. */
public final class Refresher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);
  private static final Duration POLL = Duration.ofMillis(20);

  /** The work of one refresh. */
  public interface Job {
    void run();

    /** From another thread, before or while it runs. */
    void cancel();
  }

  private final Transactions transactions;
  private final Builds builds;
  private final Map<Integer, ViewActivity> activity = new ConcurrentHashMap<>();
  private final Map<Integer, Job> jobs = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor worker =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-refresh").build(),
          new ThreadPoolExecutor.DiscardPolicy());

  /** Frees what a stop or crash left of views that are gone. */
  public Refresher(Transactions transactions, Builds builds) {
    this.transactions = transactions;
    this.builds = builds;
    transactions
        .alone(transaction -> transaction.read(engine -> new ViewTables(engine).buildIds()))
        .keySet()
        .forEach(this::discardIfUnwanted);
    transactions.afterCommit(
        edit ->
            Stream.concat(edit.removed().stream(), edit.altered().stream())
                .filter(object -> object instanceof View view && view.materialization() != null)
                .forEach(view -> discardIfUnwanted(view.id())));
  }

  public ViewActivity activity(int viewId) {
    return activity.computeIfAbsent(viewId, id -> new ViewActivity());
  }

  /** Queues a refresh, unless the view has one already. */
  public void request(int viewId, Supplier<Job> newJob) {
    ViewActivity view = activity(viewId);
    if (view.beginRefresh()) {
      Job job = newJob.get();
      jobs.put(viewId, job);
      worker.execute(() -> refresh(viewId, view, job));
    }
  }

  /** Replaces a view's build on the caller's thread, in place of any refresh. */
  public void instead(int viewId, Runnable checkCancelled, Runnable rebuild) {
    cancel(viewId);
    inTurn(activity(viewId), checkCancelled, rebuild);
    discardIfUnwanted(viewId);
  }

  @Override
  public void close() {
    worker.shutdown();
    jobs.values().forEach(Job::cancel);
    Uninterruptibles.awaitTerminationUninterruptibly(worker);
  }

  private void refresh(int viewId, ViewActivity view, Job job) {
    Stopwatch watch = Stopwatch.createStarted();
    try {
      inTurn(view, () -> {}, job::run);
    } catch (SluiceException e) {
      if (e.code() != ErrorCode.CANCELLED) {
        view.failed(e.problem(), watch.elapsed());
      }
      if (e.code() == ErrorCode.INTERNAL) {
        LOG.error("Materialized view {} could not be refreshed", viewId, e);
      }
    } finally {
      jobs.remove(viewId);
      view.endRefresh();
    }
  }

  private void cancel(int viewId) {
    Optional.ofNullable(jobs.get(viewId)).ifPresent(Job::cancel);
  }

  private boolean isWanted(int viewId) {
    return transactions.catalog().find(View.class, viewId).filter(View::isKeptFresh).isPresent();
  }

  /**
   * Frees the rows of a view that is gone or disabled. Not a part of DROP itself, whose transaction
   * would then conflict with a running refresh.
   */
  public void discardIfUnwanted(int viewId) {
    if (isWanted(viewId)) {
      return;
    }
    cancel(viewId);
    worker.execute(
        () -> {
          inTurn(activity(viewId), () -> {}, () -> discard(viewId));
          if (transactions.catalog().find(View.class, viewId).isEmpty()) {
            activity.remove(viewId);
          }
        });
  }

  private void discard(int viewId) {
    if (!isWanted(viewId)) {
      transactions.alone(
          transaction ->
              transaction.write(
                  connection -> {
                    builds.replace(viewId, null, connection);
                    return viewId;
                  }));
    }
  }

  private static void inTurn(ViewActivity view, Runnable checkCancelled, Runnable step) {
    while (!Uninterruptibles.tryAcquireUninterruptibly(view.turn, POLL)) {
      checkCancelled.run();
    }
    try {
      step.run();
    } finally {
      view.turn.release();
    }
  }
}
