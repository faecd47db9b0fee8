package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.function.FunctionContext;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Binds the queries of one statement. */
public final class Binder {
  private final Environment environment;

  /**
   * Starts a statement.
   *
   * @param parameters gives the expression for the {@code ?} with an index
   */
  public Binder(
      Catalog catalog, Scope scope, String user, Instant now, IntFunction<RexNode> parameters) {
    this(catalog, scope, user, now, FunctionContext.DEFAULT_DATE_FIRST, parameters);
  }

  /** Starts a statement under a setting of DATEFIRST. */
  public Binder(
      Catalog catalog,
      Scope scope,
      String user,
      Instant now,
      int dateFirst,
      IntFunction<RexNode> parameters) {
    Database database = catalog.get(Database.class, scope.databaseId());
    FunctionContext functions =
        new FunctionContext(
            new Keys(database.collation()), now, user, database.name(), scope.schema(), dateFirst);
    environment =
        new Environment(
            new Binding(catalog, functions, parameters), scope, null, ImmutableMap.of());
  }

  public BoundQuery query(SqlNode query) {
    return QueryBinder.bind(query, environment);
  }

  /** The predicate tells the table for which IDENTITY_INSERT is on. */
  public ChangeBinder changes(Predicate<LocalTable> identityInsert) {
    return new ChangeBinder(environment, identityInsert);
  }
}
