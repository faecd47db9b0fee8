package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.function.FunctionContext;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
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

  /** The rows that an INSERT adds, with the table's columns in the table's order and types. */
  public record Insertion(LocalTable table, RelNode rows) {}

  public Insertion insertedRows(Statement.Insert insert) {
    ObjectName name = insert.table();
    Relation target =
        environment
            .binding()
            .catalog()
            .findRelation(name, environment.scope())
            .orElseThrow(() -> TableBinder.notFound(name));
    if (!(target instanceof LocalTable table)) {
      String kind = target instanceof View ? "a view" : "an external table";
      throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "%s is %s, and INSERT works on local tables only.".formatted(name, kind))
          .at(name.position());
    }
    return new Insertion(
        table, new InsertBinder(table, insert.columns(), environment).rows(insert.source()));
  }

  /** A query's rows, converted and checked for a table with as many columns. */
  public RelNode storedRows(BoundQuery query, LocalTable table) {
    return new InsertBinder(table, List.of(), environment).rows(query.plan());
  }
}
