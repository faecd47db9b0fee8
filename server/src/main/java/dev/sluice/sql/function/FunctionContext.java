package dev.sluice.sql.function;

import dev.sluice.access.Sight;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.DatabasePrincipal;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.Standing;
import dev.sluice.sql.expr.Keys;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What functions may know about the statement. GETDATE gives one value throughout it. */
public final class FunctionContext {
  public static final int DEFAULT_DATE_FIRST = 7;

  /** What a function folds into a plan, which then holds only while that stays the same. */
  public enum Fact {
    CLOCK,
    USER,
    SESSION
  }

  private final Keys keys;
  private final Instant now;
  private final Standing user;
  private final String database;
  private final int dateFirst;
  private final SessionFacts session;
  private Set<Fact> read = EnumSet.noneOf(Fact.class);
  private final Supplier<Sight> sight;

  public FunctionContext(
      SessionFacts session, Standing user, Instant now, int dateFirst, Supplier<Sight> sight) {
    this.sight = sight;
    Database current = session.catalog().get(Database.class, session.scope().databaseId());
    this.keys = new Keys(current.collation());
    this.now = now;
    this.user = user;
    this.database = current.name();
    this.dateFirst = dateFirst;
    this.session = session;
  }

  /** For a security policy of this scope's database. What it reads counts as read here. */
  public FunctionContext forPolicy(Scope home) {
    Standing there =
        home.databaseId() == session.scope().databaseId()
            ? user
            : user.caller().in(session.catalog(), home.databaseId());
    FunctionContext policy =
        new FunctionContext(session.forPolicy(home), there, now, DEFAULT_DATE_FIRST, sight);
    policy.read = read;
    return policy;
  }

  public Keys keys() {
    return keys;
  }

  public Set<Fact> factsRead() {
    return Set.copyOf(read);
  }

  Instant now() {
    read.add(Fact.CLOCK);
    return now;
  }

  Standing user() {
    read.add(Fact.USER);
    return user;
  }

  /**
   * The database's roles and users. Like the caller's own roles, they change only with the catalog.
   */
  Stream<DatabasePrincipal> principals() {
    read.add(Fact.USER);
    return session
        .catalog()
        .dependents(DatabasePrincipal.class, session.scope().databaseId())
        .stream();
  }

  String database() {
    read.add(Fact.SESSION);
    return database;
  }

  String schema() {
    return session().scope().schema();
  }

  /** The day that begins a week, from 1 for Monday to 7 for Sunday. */
  int dateFirst() {
    return dateFirst;
  }

  SessionFacts session() {
    read.add(Fact.SESSION);
    return session;
  }

  /** What the user may see of the catalog. */
  Sight sight() {
    read.add(Fact.SESSION);
    return sight.get();
  }
}
