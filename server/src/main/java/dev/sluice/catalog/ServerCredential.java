package dev.sluice.catalog;

import org.jspecify.annotations.Nullable;

/**
 * An identity for the files under the URL that is its name, in every database. It belongs to
 * master, and its secret is encrypted under the service key.
 */
public record ServerCredential(Header header, String identity, @Nullable Ciphertext secret)
    implements CatalogObject {}
