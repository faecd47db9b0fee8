package dev.sluice.admission;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One statement's right to work. Thread-safe: its state is guarded by its {@link Admission}. */
public final class Turn implements AutoCloseable {
  /** A client that keeps up asks for more rows within this time, and so keeps the turn. */
  private static final Duration LINGER = Duration.ofMillis(50);

  enum State {
    QUEUED,
    RUNNING,
    /** Waits for its client, and still counts as running. */
    PAUSED,
    /** Has waited for its client for longer. */
    IDLE,
    /** Waits for something that another statement holds. */
    BLOCKED,
    ENDED
  }

  private final Admission admission;
  private final String user;
  private final Duration queueTimeout;
  private final ScheduledExecutorService timer;
  private final CountDownLatch leftQueue = new CountDownLatch(1);
  private State state = State.IDLE;
  private long pausedAt;
  private @Nullable Future<?> idleCheck;

  Turn(Admission admission, String user, Duration queueTimeout, ScheduledExecutorService timer) {
    this.admission = admission;
    this.user = user;
    this.queueTimeout = queueTimeout;
    this.timer = timer;
  }

  public boolean isQueued() {
    return leftQueue.getCount() > 0;
  }

  /** Waits until the turn is given or closed. Fails with BUSY at the queue's timeout. */
  public void await() {
    if (!Uninterruptibles.awaitUninterruptibly(leftQueue, queueTimeout)) {
      close();
      throw new SluiceException(
          ErrorCode.BUSY,
          "The statement waited %s s for its turn, and did not start. Try again later. sys.dm_pdw_exec_requests shows what is running."
              .formatted(queueTimeout.toSeconds()));
    }
  }

  /** The statement now waits for its client. */
  public void pause() {
    synchronized (admission) {
      admission.change(this, State.PAUSED);
      pausedAt = System.nanoTime();
      if (idleCheck == null) {
        checkIdle();
      }
    }
  }

  /** The statement now waits for another. */
  public void block() {
    admission.change(this, State.BLOCKED);
  }

  /** Goes back to work, without waiting. */
  public void resume() {
    admission.change(this, State.RUNNING);
  }

  /** Leaves the queue, if it is still there. */
  public void withdraw() {
    synchronized (admission) {
      if (state == State.QUEUED) {
        close();
      }
    }
  }

  @Override
  public void close() {
    synchronized (admission) {
      admission.change(this, State.ENDED);
      if (idleCheck != null) {
        idleCheck.cancel(false);
      }
    }
  }

  String user() {
    return user;
  }

  State state() {
    return state;
  }

  void become(State next) {
    state = next;
    if (next != State.QUEUED) {
      leftQueue.countDown();
    }
  }

  private void checkIdle() {
    synchronized (admission) {
      idleCheck = null;
      if (state != State.PAUSED) {
        return;
      }
      long nanosLeft = LINGER.toNanos() - (System.nanoTime() - pausedAt);
      if (nanosLeft > 0) {
        idleCheck = timer.schedule(this::checkIdle, nanosLeft, TimeUnit.NANOSECONDS);
      } else {
        admission.change(this, State.IDLE);
      }
    }
  }
}
