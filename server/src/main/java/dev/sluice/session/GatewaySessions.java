package dev.sluice.session;

import dev.sluice.catalog.Database;
import dev.sluice.security.Logins;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Checks logins and opens their sessions. */
public final class GatewaySessions implements SessionFactory {
  private final Services services;
  private final Logins logins;
  private final AtomicLong sessionIds = new AtomicLong();

  public GatewaySessions(Services services, Logins logins) {
    this.services = services;
    this.logins = logins;
  }

  @Override
  public Session open(String user, String password, @Nullable String database) {
    SessionState state =
        new SessionState(
            "SID" + sessionIds.incrementAndGet(),
            logins.authenticate(user, password),
            services.transactions());
    state.useDatabase(database == null ? Database.DEFAULT : database);
    return new GatewaySession(services, state);
  }
}
