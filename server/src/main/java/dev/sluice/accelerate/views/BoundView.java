package dev.sluice.accelerate.views;

import dev.sluice.accelerate.rewrite.StoredRows;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.parse.TSqlParser;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/**
 * A materialized view's query, bound against one catalog. For one thread at a time.
 *
 * @param lookups the names that binding resolved
 */
public record BoundView(
    View view, StoredRows rows, Inputs inputs, Map<Binder.Lookup, CatalogObject> lookups) {

  /** Fails if the query's rows could not be kept fresh. */
  public static BoundView of(View view, Catalog catalog, Function<Scope, Binder> binders) {
    Schema schema = catalog.schemaOf(view);
    Binder binder =
        binders.apply(new Scope(catalog.databaseOf(schema).id(), schema.name())).withoutPolicies();
    RelNode plan = binder.query(TSqlParser.parseQuery(view.query())).plan();
    Inputs inputs = Inputs.of(plan);

    if (!binder.factsRead().isEmpty() || !Plans.isDeterministic(plan)) {
      throw refused(
          "use a function of the time, the session or chance, such as GETDATE, USER_NAME or NEWID. Move it to the queries that read the view");
    }
    if (inputs.byKey().isEmpty() || inputs.fleetingTable().isPresent()) {
      throw refused("read a system view or a #table, and must read some table. Use CREATE VIEW");
    }
    return new BoundView(view, StoredRows.of(plan), inputs, binder.lookups());
  }

  /** How old the rows from databases may be. What the view declares comes first. */
  public static Duration allowedAge(View view, Inputs inputs, Catalog catalog) {
    Map<String, String> options =
        Optional.ofNullable(view.materialization())
            .map(View.Materialization::options)
            .orElse(Map.of());
    return inputs.databaseTables().isEmpty() || !options.containsKey(MaxStaleness.OPTION)
        ? inputs.allowedAge(catalog)
        : MaxStaleness.of(options).orElse(Duration.ZERO);
  }

  /** Those that a security policy filters. The stored rows cover what it hides. */
  public List<CatalogObject> protectedTables(Catalog catalog) {
    return lookups.values().stream()
        .filter(read -> SecurityPolicy.protects(read.id(), catalog))
        .toList();
  }

  /** Fails if no build could ever be known to be fresh. */
  public void requireVersions(Catalog catalog) {
    if (allowedAge(view, inputs, catalog).isZero()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The view reads a database, which cannot tell when its tables change. Say how old those rows may be, as in WITH (MAX_STALENESS = '5 minutes').");
    }
  }

  private static SluiceException refused(String problem) {
    return new SluiceException(
        ErrorCode.INVALID_QUERY, "A materialized view cannot " + problem + ".");
  }
}
