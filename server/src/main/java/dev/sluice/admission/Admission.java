package dev.sluice.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The queue in which statements wait to start. A free turn goes to the user who has the fewest, and
 * among equals to each in rotation.
 *
 * <p>Only a statement that has not started waits here, so it holds nothing. One that has started
 * gives its turn back while it waits for its client or for another statement, and afterwards takes
 * it again at once, even past the limit. So no wait elsewhere can form a cycle with this one.
 */
public final class Admission {
  private final LoadLimits limits;
  private final ScheduledExecutorService timer;

  /** By user, the one who was served longest ago first. No queue is empty. */
  private final Map<String, Deque<Turn>> queues = new LinkedHashMap<>();

  private final Multiset<String> running = HashMultiset.create();

  /** Those in the queue, and those that wait for another statement. */
  private final Multiset<String> waiting = HashMultiset.create();

  public Admission(LoadLimits limits, ScheduledExecutorService timer) {
    this.limits = limits;
    this.timer = timer;
  }

  /** Gives a turn, or a place in the queue. Fails with BUSY if the queue is full. */
  public synchronized Turn enter(String user) {
    // Nobody in the queue could use a free turn, or they would have been given it.
    boolean isFree = mayRun(user);
    limits
        .waiting()
        .checkRoom(
            isFree ? 0 : waiting.size(), waiting.count(user), "waiting statements", "waiting");
    Turn turn = new Turn(this, user, limits.queueTimeout(), timer);
    move(turn, isFree ? Turn.State.RUNNING : Turn.State.QUEUED);
    return turn;
  }

  /** Changes a turn's state, and hands on any turn that this frees. */
  synchronized void change(Turn turn, Turn.State next) {
    if (turn.state() != next && turn.state() != Turn.State.ENDED) {
      move(turn, next);
      for (Optional<String> user = nextUser(); user.isPresent(); user = nextUser()) {
        Deque<Turn> queue = requireNonNull(queues.remove(user.get()));
        queues.put(user.get(), queue);
        move(queue.element(), Turn.State.RUNNING);
      }
    }
  }

  private Optional<String> nextUser() {
    return queues.keySet().stream().filter(this::mayRun).min(Comparator.comparing(running::count));
  }

  private boolean mayRun(String user) {
    return running.size() < limits.running().total()
        && running.count(user) < limits.running().perUser();
  }

  private void move(Turn turn, Turn.State next) {
    String user = turn.user();
    if (turn.state() == Turn.State.QUEUED) {
      Deque<Turn> queue = requireNonNull(queues.get(user));
      queue.remove(turn);
      if (queue.isEmpty()) {
        queues.remove(user);
      }
    }
    tallyOf(turn.state()).ifPresent(tally -> tally.remove(user));
    tallyOf(next).ifPresent(tally -> tally.add(user));
    if (next == Turn.State.QUEUED) {
      queues.computeIfAbsent(user, key -> new ArrayDeque<>()).add(turn);
    }
    turn.become(next);
  }

  private Optional<Multiset<String>> tallyOf(Turn.State state) {
    return switch (state) {
      case QUEUED, BLOCKED -> Optional.of(waiting);
      case RUNNING, PAUSED -> Optional.of(running);
      case IDLE, ENDED -> Optional.empty();
    };
  }
}
