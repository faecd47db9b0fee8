package dev.sluice.catalog;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Filters on the rows of tables in its database. It holds on to all that its predicates read, even
 * while it is off, so that no other change of the catalog can lift it.
 *
 * @param schemaBound as written; it changes nothing
 */
public record SecurityPolicy(
    Header header, List<Predicate> predicates, boolean enabled, boolean schemaBound)
    implements CatalogObject {
  /**
   * A row of the table is visible if the function gives a row for it.
   *
   * @param arguments the text between the call's parentheses
   * @param columns those of the table that the arguments name
   * @param lookups the tables, views and functions that the function and the arguments read
   */
  public record Predicate(
      int tableId, int functionId, String arguments, List<String> columns, Set<Integer> lookups) {
    public Predicate {
      columns = List.copyOf(columns);
      lookups = Set.copyOf(lookups);
    }
  }

  public SecurityPolicy {
    predicates = List.copyOf(predicates);
  }

  /** The enabled policies that filter a table. */
  public static List<SecurityPolicy> filtering(int tableId, Catalog catalog) {
    return catalog.dependents(SecurityPolicy.class, tableId).stream()
        .filter(policy -> policy.enabled && policy.predicateOn(tableId).isPresent())
        .toList();
  }

  public static boolean protects(int tableId, Catalog catalog) {
    return !filtering(tableId, catalog).isEmpty();
  }

  public Optional<Predicate> predicateOn(int tableId) {
    return predicates.stream().filter(predicate -> predicate.tableId == tableId).findFirst();
  }

  @Override
  public Set<Integer> references() {
    Set<Integer> ids = new HashSet<>();
    for (Predicate predicate : predicates) {
      ids.add(predicate.tableId);
      ids.add(predicate.functionId);
      ids.addAll(predicate.lookups);
    }
    return ids;
  }
}
