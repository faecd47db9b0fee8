package dev.sluice.session;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.admission.LoadLimits;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * The gateway's sessions: how many there may be, and how they are stopped. Administrators are
 * counted but never refused, so that they can always get in.
 */
public final class OpenSessions {
  private static final Duration POLL = Duration.ofMillis(20);

  /** For clients to hear that their statements were cancelled, before the port closes. */
  private static final Duration LAST_REPLIES = Duration.ofSeconds(2);

  private final LoadLimits limits;
  private final Set<GatewaySession> sessions = ConcurrentHashMap.newKeySet();
  private volatile boolean stopping;

  public OpenSessions(LoadLimits limits) {
    this.limits = limits;
  }

  /** Refuses new work, gives what has begun some time to finish, and cancels the rest. */
  public void drain(Duration grace) {
    stopping = true;
    awaitNone(session -> session.openRequests() > 0 || session.hasUncommittedWrites(), grace);
    sessions.forEach(
        session -> session.cancelAll("The statement was cancelled, as the gateway is stopping."));
    awaitNone(session -> session.openRequests() > 0, LAST_REPLIES);
  }

  synchronized void add(GatewaySession session) {
    if (!session.isAdministrator()) {
      checkNotStopping();
      checkRoom(limits.connections(), session, each -> 1, "connections", "connections");
    }
    sessions.add(session);
  }

  void remove(GatewaySession session) {
    sessions.remove(session);
  }

  /**
   * Fails unless the session may begin another request.
   *
   * @param mayStartWhileStopping for one that helps to bring work to its end
   */
  void checkRequest(GatewaySession session, boolean mayStartWhileStopping) {
    if (!mayStartWhileStopping) {
      checkNotStopping();
    }
    if (!session.isAdministrator()) {
      checkRoom(
          limits.openRequests(),
          session,
          GatewaySession::openRequests,
          "running scripts and open results",
          "cursors");
    }
  }

  /** Stops a request, or ends a session, of the killer's own login or of any for a sysadmin. */
  void kill(String id, SessionState killer, String ownRequestId) {
    if (id.equalsIgnoreCase(killer.id()) || id.equalsIgnoreCase(ownRequestId)) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT, "KILL cannot end its own session. Close the connection.");
    }
    String why = "The statement was cancelled by KILL, from %s.".formatted(killer.id());
    Runnable release =
        sessions.stream()
            .filter(session -> killer.isAdministrator() || session.caller().equals(killer.caller()))
            .flatMap(session -> session.kill(id, why).stream())
            .findFirst()
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "%s is no open session or unfinished request that you may end. sys.dm_pdw_exec_sessions and sys.dm_pdw_exec_requests list them."
                            .formatted(id)));
    // Releasing waits for the victim's work to stop, and that may be a KILL of this session.
    Thread releasing = new Thread(release, "sluice-kill");
    releasing.setDaemon(true);
    releasing.start();
  }

  private void checkNotStopping() {
    if (stopping) {
      throw new SluiceException(
          ErrorCode.STOPPING, "The gateway is stopping, and takes no new work. Try again later.");
    }
  }

  private void checkRoom(
      LoadLimits.Quota quota,
      GatewaySession asker,
      ToIntFunction<GatewaySession> use,
      String what,
      String option) {
    int all = 0;
    int own = 0;
    for (GatewaySession session : sessions) {
      int used = use.applyAsInt(session);
      all += used;
      own += session.caller().name().equals(asker.caller().name()) ? used : 0;
    }
    quota.checkRoom(all, own, what, option);
  }

  private void awaitNone(Predicate<GatewaySession> busy, Duration patience) {
    long start = System.nanoTime();
    while (sessions.stream().anyMatch(busy) && System.nanoTime() - start < patience.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }
}
