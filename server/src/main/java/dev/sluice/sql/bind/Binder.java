package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.function.FunctionContext;
import dev.sluice.sql.function.SessionFacts;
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
   * @param parameters gives the expression for the {@code ?} or variable with an index
   */
  public Binder(
      Catalog catalog,
      Scope scope,
      String user,
      Instant now,
      IntFunction<RexNode> parameters,
      FileSources files) {
    this(
        SessionFacts.idle(catalog, scope),
        user,
        now,
        FunctionContext.DEFAULT_DATE_FIRST,
        parameters,
        files);
  }

  /** Starts a statement of a running script. */
  public Binder(
      SessionFacts session,
      String user,
      Instant now,
      int dateFirst,
      IntFunction<RexNode> parameters,
      FileSources files) {
    Catalog catalog = session.catalog();
    Scope scope = session.scope();
    Database database = catalog.get(Database.class, scope.databaseId());
    FunctionContext functions =
        new FunctionContext(
            new Keys(database.collation()),
            now,
            user,
            database.name(),
            scope.schema(),
            dateFirst,
            session);
    environment =
        new Environment(
            new Binding(catalog, functions, parameters, files), scope, null, ImmutableMap.of());
  }

  /** Where the statement looks names up. */
  public Scope scope() {
    return environment.scope();
  }

  public BoundQuery query(SqlNode query) {
    return environment.binding().settle(() -> QueryBinder.bind(query, environment));
  }

  /** The predicate tells the table for which IDENTITY_INSERT is on. */
  public ChangeBinder changes(Predicate<LocalTable> identityInsert) {
    return new ChangeBinder(environment, identityInsert);
  }
}
