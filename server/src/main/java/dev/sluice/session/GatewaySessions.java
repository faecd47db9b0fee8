package dev.sluice.session;

import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Principals;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Claim;
import dev.sluice.security.Logins;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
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
  public Session open(Claim claim, @Nullable String database) {
    try {
      SessionState state =
          new SessionState(
              sessionIds.incrementAndGet(),
              logins.authenticate(claim, services.transactions().catalog()),
              services.transactions());
      state.useDatabase(
          database == null ? firstDatabase(state.caller()) : database, state.settings());
      Session session = GatewaySession.open(services, state);
      services.monitor().loggedIn(state.id(), state.user(), claim.client());
      return session;
    } catch (SluiceException e) {
      // A name that no login has may be a password, typed into the wrong field.
      Optional<Login> named = new Principals(services.transactions().catalog()).login(claim.user());
      services
          .monitor()
          .loginFailed(named.map(Login::name).orElse(null), claim.client(), e.number());
      throw e;
    }
  }

  /** The first that the caller is a user of: their default, then sluice, then the oldest. */
  private String firstDatabase(Caller caller) {
    Catalog catalog = services.transactions().catalog();
    Stream<String> preferred =
        Stream.concat(
                new Principals(catalog).login(caller.name()).stream(),
                caller.logins(catalog).stream())
            .flatMap(login -> Stream.ofNullable(login.defaultDatabase()));
    return Stream.concat(preferred, Stream.of(Database.DEFAULT))
        .flatMap(name -> catalog.findDatabase(name).stream())
        .filter(database -> caller.in(catalog, database.id()).user() != null)
        .findFirst()
        .or(
            () ->
                catalog.all(Database.class).stream()
                    .filter(database -> caller.in(catalog, database.id()).user() != null)
                    .findFirst())
        .map(Database::name)
        .orElse(Database.MASTER);
  }
}
