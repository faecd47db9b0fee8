package dev.sluice.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A stored procedure, parsed again when it is called. Its name is taken among those of the schema's
 * tables and views.
 *
 * @param definition the whole CREATE or ALTER statement, with any secrets masked
 * @param sealed the statement as written, under the service key; null if nothing had to be masked
 */
public record Procedure(Header header, String definition, @Nullable Ciphertext sealed)
    implements CatalogObject {
  public Procedure(Header header, String definition) {
    this(header, definition, null);
  }
}
