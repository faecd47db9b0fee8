package dev.sluice.session;

import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Database;
import dev.sluice.security.Logins;
import java.util.Set;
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
            new Caller(logins.authenticate(user, password), null, Set.of(), true),
            services.transactions());
    state.useDatabase(database == null ? Database.DEFAULT : database, state.settings());
    return new GatewaySession(services, state);
  }
}
