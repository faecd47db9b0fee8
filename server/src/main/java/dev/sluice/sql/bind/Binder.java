package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.Standing;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.function.FunctionContext;
import dev.sluice.sql.function.SessionFacts;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Binds the queries of one statement. */
public final class Binder {
  /** A name in FROM, and where it was looked for. */
  public record Lookup(ObjectName name, Scope scope) {}

  private final Environment environment;

  /**
   * Starts a statement.
   *
   * @param parameters gives the expression for the {@code ?} or variable with an index
   */
  public Binder(
      Catalog catalog,
      Scope scope,
      Standing user,
      Instant now,
      IntFunction<RexNode> parameters,
      FileSources files,
      Guard guard) {
    this(
        SessionFacts.idle(catalog, scope),
        user,
        now,
        FunctionContext.DEFAULT_DATE_FIRST,
        parameters,
        files,
        guard);
  }

  /** Starts a statement of a running script. */
  public Binder(
      SessionFacts session,
      Standing user,
      Instant now,
      int dateFirst,
      IntFunction<RexNode> parameters,
      FileSources files,
      Guard guard) {
    FunctionContext functions = new FunctionContext(session, user, now, dateFirst, guard::sight);
    environment =
        new Environment(
            new Binding(session.catalog(), functions, parameters, files, guard),
            session.scope(),
            null,
            ImmutableMap.of());
  }

  /** What has been folded into the plans so far, besides the catalog and the parameters. */
  public Set<FunctionContext.Fact> factsRead() {
    return environment.binding().functions().factsRead();
  }

  /** From now on tables show all their rows: for what the gateway computes on no one's behalf. */
  public Binder withoutPolicies() {
    environment.binding().ignorePolicies();
    return this;
  }

  /** The ids of the objects in {@link #lookups}. */
  public Set<Integer> idsRead() {
    return environment.binding().idsRead();
  }

  /** The tables, views and functions that names have led to so far. */
  public Map<Lookup, CatalogObject> lookups() {
    return environment.binding().lookups();
  }

  public Guard guard() {
    return environment.binding().guard();
  }

  /** Where the statement looks names up. */
  public Scope scope() {
    return environment.scope();
  }

  public BoundQuery query(SqlNode query) {
    return environment.binding().settle(() -> QueryBinder.bind(query, environment));
  }

  /** A function's rows, for arguments of the right types. */
  public BoundQuery function(InlineFunction function) {
    return environment.binding().settle(() -> InlineCall.trial(function, environment.binding()));
  }

  /** A filter predicate, with the text of its arguments. */
  public SecurityPolicy.Predicate predicate(
      Relation table, InlineFunction function, String arguments) {
    return RowFilters.define(table, function, arguments, environment.binding());
  }

  /** The predicate tells the table for which IDENTITY_INSERT is on. */
  public ChangeBinder changes(Predicate<LocalTable> identityInsert) {
    return new ChangeBinder(environment, identityInsert);
  }
}
