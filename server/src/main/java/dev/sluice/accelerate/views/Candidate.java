package dev.sluice.accelerate.views;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sluice.accelerate.rewrite.ViewShape;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.View;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.bind.Binder;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Map;

/** A materialized view as queries compare themselves with it. Immutable; equal only to itself. */
public final class Candidate {
  private final View view;
  private final String name;
  private final Collation collation;
  private final String digest;
  private final ViewShape shape;
  private final List<Column> storedColumns;
  private final ImmutableMap<String, String> tableNames;
  private final Map<Binder.Lookup, CatalogObject> lookups;

  public Candidate(BoundView bound, Catalog catalog) {
    view = bound.view();
    name = nameOf(view, catalog);
    collation = collationOf(view, catalog);
    digest = PlanDigest.of(bound.rows().plan());
    shape = new ViewShape(bound.rows());
    storedColumns = bound.rows().columns();
    tableNames =
        ImmutableMap.copyOf(Maps.transformValues(bound.inputs().byKey(), NamedTable::getName));
    lookups = bound.lookups();
  }

  public static String nameOf(View view, Catalog catalog) {
    return catalog.schemaOf(view).name() + "." + view.name();
  }

  public View view() {
    return view;
  }

  public String name() {
    return name;
  }

  /** Of the plan of the stored rows. */
  public String digest() {
    return digest;
  }

  public ViewShape shape() {
    return shape;
  }

  public List<Column> storedColumns() {
    return storedColumns;
  }

  /** The names of the tables that it reads, by their keys. */
  public ImmutableMap<String, String> tableNames() {
    return tableNames;
  }

  /** Whether binding the view against another catalog would give the same. */
  boolean holdsIn(Catalog catalog, View current) {
    return view.equals(current)
        && collation.equals(collationOf(view, catalog))
        && lookups.entrySet().stream()
            .allMatch(
                lookup ->
                    catalog
                        .findInSchema(
                            lookup.getValue().getClass(),
                            lookup.getKey().name(),
                            lookup.getKey().scope())
                        .filter(lookup.getValue()::equals)
                        .isPresent());
  }

  private static Collation collationOf(View view, Catalog catalog) {
    return catalog.databaseOf(catalog.schemaOf(view)).collation();
  }

  public Inputs tablesAmong(Inputs inputs) {
    return inputs.only(tableNames().keySet());
  }
}
