package dev.sluice.session;

import dev.sluice.catalog.Database;
import dev.sluice.security.Logins;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Checks logins and opens their sessions. */
public final class GatewaySessions implements SessionFactory {
  private final Services services;
  private final Logins logins;
  private final AtomicInteger sessionIds = new AtomicInteger();

  public GatewaySessions(Services services, Logins logins) {
    this.services = services;
    this.logins = logins;
  }

  @Override
  public Session open(String user, String password, @Nullable String database) {
    SessionState state =
        new SessionState(
            sessionIds.incrementAndGet(),
            logins.authenticate(user, password),
            services.transactions());
    state.useDatabase(database == null ? Database.DEFAULT : database, state.settings());
    return new GatewaySession(services, state);
  }
}
