package dev.sluice.system;

import dev.sluice.copy.CopyUse;
import dev.sluice.error.ErrorCode;
import dev.sluice.scan.RejectedRow;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** What is known of one request. Thread-safe. Of several endings, the first counts. */
public final class RequestRecord {
  static final int COMMAND_LENGTH = 4000;
  static final int LABEL_LENGTH = 255;

  private final String id;
  private final String sessionId;
  private final String user;
  private final int databaseId;
  private final String command;
  private final Clock clock;
  private final RejectedRowLog rejectLog;
  private final RequestObserver observer;
  private final Instant submitted;
  private final AtomicLong bytesFetched = new AtomicLong();
  private final AtomicLong sourceRows = new AtomicLong();
  private final AtomicLong rejectedRows = new AtomicLong();
  private final CopyUse copies = new CopyUse();
  private volatile @Nullable Integer resultCacheHit;
  private volatile @Nullable Boolean planCacheHit;
  private volatile @Nullable String materializedViews;
  private volatile @Nullable String engine;
  private volatile boolean hidesCommand;
  private volatile boolean concealsRows;
  private volatile @Nullable DoubleSupplier progress;
  private String status = "Running";
  private @Nullable String label;
  private boolean blocked;
  private @Nullable Instant started;
  private @Nullable Instant compiled;
  private @Nullable Instant ended;
  private @Nullable ErrorCode error;

  /** A record at one moment, so that the columns of its row agree with each other. */
  public record Snapshot(
      RequestRecord request,
      String status,
      @Nullable String label,
      @Nullable Instant started,
      @Nullable Instant compiled,
      @Nullable Instant ended,
      @Nullable Integer errorNumber,
      long elapsedMillis) {}

  RequestRecord(
      String id,
      String sessionId,
      String user,
      int databaseId,
      String command,
      Clock clock,
      RejectedRowLog rejectLog,
      RequestObserver observer) {
    this.rejectLog = rejectLog;
    this.observer = observer;
    this.id = id;
    this.sessionId = sessionId;
    this.user = user;
    this.databaseId = databaseId;
    this.command = cut(command, COMMAND_LENGTH);
    this.clock = clock;
    this.submitted = clock.instant();
    this.started = submitted;
  }

  /** Such as {@code QID123}. */
  public String id() {
    return id;
  }

  public synchronized void label(String text) {
    label = cut(text, LABEL_LENGTH);
  }

  /** The command is a part of a procedure, and so not its user's own text. */
  public void hideCommand() {
    hidesCommand = true;
  }

  boolean hidesCommand() {
    return hidesCommand;
  }

  /** It waits for its first turn. */
  public synchronized void queued() {
    started = null;
  }

  public synchronized void started() {
    started = clock.instant();
  }

  /** Whether it waits for another statement. */
  public synchronized void blocked(boolean isBlocked) {
    blocked = isBlocked;
  }

  /** The source gives a percentage, or a negative number while none is known. */
  public void followProgress(DoubleSupplier source) {
    progress = source;
  }

  @Nullable Double percentComplete() {
    DoubleSupplier source = progress;
    double percent = source == null || concealsRows ? -1 : source.getAsDouble();
    return percent < 0 ? null : percent;
  }

  /** Planning is over. */
  public synchronized void compiled() {
    compiled = clock.instant();
  }

  /** 1 for a hit, 0 for a miss, or minus the reasons why the result is not cached. */
  public void resultCacheHit(int code) {
    resultCacheHit = code;
  }

  public void planCacheHit(boolean hit) {
    planCacheHit = hit;
  }

  public void materializedViews(String names) {
    materializedViews = cut(names, COMMAND_LENGTH);
  }

  /** What reads the request's files, or null for the gateway. */
  public void engine(@Nullable String name) {
    engine = name;
  }

  String engine() {
    return Objects.requireNonNullElse(engine, "local");
  }

  public @Nullable Integer resultCacheHit() {
    return resultCacheHit;
  }

  public @Nullable Boolean planCacheHit() {
    return planCacheHit;
  }

  public @Nullable String materializedViews() {
    return materializedViews;
  }

  public void addBytesFetched(long bytes) {
    bytesFetched.addAndGet(bytes);
  }

  public void addSourceRows(long rows) {
    sourceRows.addAndGet(rows);
  }

  public void reject(RejectedRow row) {
    if (rejectedRows.incrementAndGet() <= RejectedRowLog.MOST_PER_REQUEST) {
      rejectLog.add(this, row);
    }
  }

  public CopyUse copies() {
    return copies;
  }

  /** The request reads data that its user may not, of which even its size could tell. */
  public void concealRows() {
    concealsRows = true;
  }

  public boolean concealsRows() {
    return concealsRows;
  }

  public long bytesFetched() {
    return concealsRows ? 0 : bytesFetched.get();
  }

  public long sourceRows() {
    return concealsRows ? 0 : sourceRows.get();
  }

  public long rejectedRows() {
    return rejectedRows.get();
  }

  public void completed() {
    end("Completed", null);
  }

  public void cancelled() {
    end("Cancelled", null);
  }

  public void failed(ErrorCode code) {
    end("Failed", code);
  }

  private void end(String outcome, @Nullable ErrorCode code) {
    synchronized (this) {
      if (ended != null) {
        return;
      }
      ended = clock.instant();
      status = outcome;
      error = code;
    }
    progress = null;
    observer.ended(snapshot());
  }

  public synchronized boolean hasEnded() {
    return ended != null;
  }

  synchronized Snapshot snapshot() {
    long elapsed = Duration.between(submitted, ended == null ? clock.instant() : ended).toMillis();
    boolean waits = ended == null && (started == null || blocked);
    return new Snapshot(
        this,
        waits ? "Suspended" : status,
        label,
        started,
        compiled,
        ended,
        error == null ? null : error.number(),
        elapsed);
  }

  public String sessionId() {
    return sessionId;
  }

  public String user() {
    return user;
  }

  public int databaseId() {
    return databaseId;
  }

  public String command() {
    return command;
  }

  public Instant submitted() {
    return submitted;
  }

  static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
  }
}
