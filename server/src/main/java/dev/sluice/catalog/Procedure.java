package dev.sluice.catalog;

/**
 * A stored procedure, parsed again when it is called. Its name is taken among those of the schema's
 * tables and views.
 *
 * @param definition the whole CREATE or ALTER statement, which may hold secrets
 */
public record Procedure(Header header, String definition) implements CatalogObject {
  @Override
  public String toString() {
    return "Procedure " + header.name();
  }
}
