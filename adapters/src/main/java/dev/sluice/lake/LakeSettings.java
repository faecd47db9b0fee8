package dev.sluice.lake;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What the server's operator decides about files.
 *
 * @param allowedDirectories the only local folders that tables may read
 * @param endpoints where to send requests for a storage host, by host name
 * @param dataFolder never readable as a table, even under an allowed directory
 * @param spillFolder takes the downloads that do not fit in the cache, until their statement ends
 */
public record LakeSettings(
    List<Path> allowedDirectories,
    Map<String, URI> endpoints,
    Path dataFolder,
    Path cacheFolder,
    Path spillFolder,
    long cacheBytes) {
  public LakeSettings {
    allowedDirectories = List.copyOf(allowedDirectories);
    endpoints = Map.copyOf(endpoints);
  }
}
