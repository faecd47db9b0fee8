package dev.sluice.system;

import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The open sessions and the most recent requests, in memory. Thread-safe. */
public final class RequestLog {
  static final int CAPACITY = 10_000;

  private static final String ID_PREFIX = "QID";

  private final Clock clock;
  private final RequestObserver observer;
  private final Set<RequestRecord> records = new LinkedHashSet<>();
  private final RejectedRowLog rejectedRows = new RejectedRowLog();
  private final Map<String, SessionRecord> sessions = new LinkedHashMap<>();
  private long lastNumber;

  /** Numbers go on from the last id of an earlier process, so that logs can name requests. */
  public RequestLog(Clock clock, Optional<String> lastId, RequestObserver observer) {
    this.clock = clock;
    this.observer = observer;
    lastNumber = lastId.map(id -> Long.parseLong(id.substring(ID_PREFIX.length()))).orElse(0L);
  }

  /**
   * Records the start of a request.
   *
   * @param command shown to other users, so with its secrets already masked
   */
  public synchronized RequestRecord begin(
      String sessionId, String user, int databaseId, String command) {
    if (records.size() == CAPACITY) {
      // A long query stays visible, however many short ones have come since.
      records.remove(
          records.stream()
              .filter(RequestRecord::hasEnded)
              .findFirst()
              .orElse(records.iterator().next()));
    }
    lastNumber++;
    RequestRecord request =
        new RequestRecord(
            ID_PREFIX + lastNumber,
            sessionId,
            user,
            databaseId,
            command,
            clock,
            rejectedRows,
            observer);
    records.add(request);
    observer.began(request);
    return request;
  }

  public synchronized void opened(SessionRecord session) {
    sessions.put(session.id(), session);
  }

  public synchronized void closed(String sessionId) {
    sessions.remove(sessionId);
  }

  public synchronized int sessionCount() {
    return sessions.size();
  }

  /** How many requests have a status such as Running. */
  public long countUnfinished(String status) {
    return records().stream()
        .filter(request -> !request.hasEnded() && request.snapshot().status().equals(status))
        .count();
  }

  synchronized List<SessionRecord> sessions() {
    return List.copyOf(sessions.values());
  }

  RejectedRowLog rejectedRows() {
    return rejectedRows;
  }

  /** Oldest first. */
  synchronized List<RequestRecord> records() {
    return List.copyOf(records);
  }
}
