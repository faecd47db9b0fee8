package dev.sluice.store;

import org.jspecify.annotations.Nullable;

/**
 * A full URL of files, split as if it had been a data source and a table's location.
 *
 * @param root the container or bucket, or the root of the file system
 * @param path under the root, decoded, with its wildcards and any closing slash
 * @param signature the SAS token that was the URL's query
 */
public record StoreUrl(StoreLocation root, String path, @Nullable StoreCredential signature) {
  /** Validates the URL without contacting it. Errors quote no part that could hold a secret. */
  public static StoreUrl parse(String url) {
    return LocationParser.split(url);
  }
}
