package dev.sluice.monitor;

import dev.sluice.audit.AuditEvent;
import dev.sluice.audit.AuditTrail;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.system.RequestObserver;
import dev.sluice.system.RequestRecord;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports each login and request to the audit trail, the metrics and the log. Thread-safe. */
public final class Monitor implements RequestObserver {
  /** Under this key, a log line has the id of the request whose work wrote it. */
  public static final String REQUEST_KEY = "request";

  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

  /** Anyone can fail to log in, and must not be able to push the rest out of the trail. */
  private static final int FAILURES_A_MINUTE = 60;

  private final AuditTrail audit;
  private final Metrics metrics;
  private final Supplier<Catalog> catalog;
  private final InstantSource clock;
  private Instant minute = Instant.EPOCH;
  private int failuresInMinute;

  public Monitor(
      AuditTrail audit, Metrics metrics, Supplier<Catalog> catalog, InstantSource clock) {
    this.audit = audit;
    this.metrics = metrics;
    this.catalog = catalog;
    this.clock = clock;
  }

  public AuditTrail audit() {
    return audit;
  }

  public void loggedIn(String session, String login, String client) {
    metrics.countLogin(true);
    audit.add(AuditEvent.login(clock.instant(), session, login, client, null));
    LOG.atInfo()
        .addKeyValue("session", session)
        .addKeyValue("login", login)
        .addKeyValue("client", client)
        .log("Logged in");
  }

  /** The login is null unless one of that name exists. */
  public void loginFailed(@Nullable String login, String client, int error) {
    metrics.countLogin(false);
    if (mayRecordFailure()) {
      audit.add(AuditEvent.login(clock.instant(), null, login, client, error));
      LOG.atInfo()
          .addKeyValue("login", login)
          .addKeyValue("client", client)
          .addKeyValue("error", error)
          .log("Login refused");
    }
  }

  @Override
  public void began(RequestRecord request) {
    audit.add(
        AuditEvent.request(
            request.submitted(),
            request.id(),
            request.sessionId(),
            request.user(),
            catalog
                .get()
                .find(Database.class, request.databaseId())
                .map(Database::name)
                .orElse(null),
            request.command()));
  }

  @Override
  public void ended(RequestRecord.Snapshot ending) {
    RequestRecord request = ending.request();
    metrics.count(ending);
    audit.add(
        AuditEvent.end(
            clock.instant(),
            request.id(),
            ending.status(),
            ending.errorNumber(),
            ending.elapsedMillis()));
    LOG.atInfo()
        .addKeyValue(REQUEST_KEY, request.id())
        .addKeyValue("session", request.sessionId())
        .addKeyValue("login", request.user())
        .addKeyValue("status", ending.status())
        .addKeyValue("error", ending.errorNumber())
        .addKeyValue("milliseconds", ending.elapsedMillis())
        .log("Request ended");
  }

  private synchronized boolean mayRecordFailure() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MINUTES);
    failuresInMinute = now.equals(minute) ? Math.min(failuresInMinute, FAILURES_A_MINUTE) + 1 : 1;
    minute = now;
    return failuresInMinute <= FAILURES_A_MINUTE;
  }
}
