package dev.sluice.catalog;

import java.util.Set;

/**
 * An inline table-valued function, parsed and bound again at each call. Its name is taken among
 * those of the schema's tables and views.
 *
 * @param definition the whole CREATE or ALTER statement
 * @param references with SCHEMABINDING, every table, view and function that it reads
 */
public record InlineFunction(
    Header header, String definition, boolean schemaBound, Set<Integer> references)
    implements CatalogObject {
  public InlineFunction {
    references = Set.copyOf(references);
  }

  @Override
  public String toString() {
    return "Function " + header.name();
  }
}
