package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A place outside the gateway that holds data.
 *
 * @param options those that cannot change a result, kept as written
 */
public record DataSource(
    Header header,
    String location,
    Type type,
    @Nullable Integer credentialId,
    boolean pushdown,
    @Nullable ConnectionOptions connectionOptions,
    Map<String, String> options)
    implements CatalogObject {

  /** The TYPE option. The constants' names are stored. */
  public enum Type {
    NONE,
    HADOOP,
    BLOB_STORAGE
  }

  /** CONNECTION_OPTIONS, encrypted under a master key because they may hold a password. */
  public record ConnectionOptions(int masterKeyId, Ciphertext text) {}

  public DataSource {
    options = ImmutableMap.copyOf(options);
  }

  @Override
  public Set<Integer> references() {
    Set<Integer> ids = new HashSet<>();
    if (credentialId != null) {
      ids.add(credentialId);
    }
    if (connectionOptions != null) {
      ids.add(connectionOptions.masterKeyId());
    }
    return ids;
  }

  public DataSource withConnectionOptions(@Nullable ConnectionOptions newOptions) {
    return new DataSource(header, location, type, credentialId, pushdown, newOptions, options);
  }
}
