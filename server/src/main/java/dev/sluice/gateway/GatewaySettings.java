package dev.sluice.gateway;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway is set up.
 *
 * @param port 0 for any free one
 * @param allowedDirectories where {@code file:} and {@code sqlite:} sources may point
 * @param endpoints storage hosts to reach somewhere else
 * @param adminPassword used at the first start only; null to generate one
 * @param pluginFolder holds jars of JDBC drivers; null for {@code plugins} in the data folder
 * @param hashRounds of PBKDF2, for new passwords. Each stored hash records its own count.
 */
public record GatewaySettings(
    Path dataFolder,
    String host,
    int port,
    List<Path> allowedDirectories,
    Map<String, URI> endpoints,
    @Nullable String adminPassword,
    long cacheBytes,
    EngineLimits engineLimits,
    @Nullable Path pluginFolder,
    int hashRounds) {

  public static final String DEFAULT_HOST = "127.0.0.1";
  public static final int DEFAULT_PORT = 8765;
  public static final long DEFAULT_CACHE_BYTES = 10L << 30;
  public static final int DEFAULT_HASH_ROUNDS = 600_000;

  private static final int QUICK_HASH_ROUNDS = 1000;

  /**
   * What the query engine may use.
   *
   * @param memoryBytes 0 for half of the machine's memory
   * @param threads for one query; 0 for one on each processor
   */
  public record EngineLimits(long memoryBytes, int threads) {}

  public static GatewaySettings of(Path dataFolder) {
    return new GatewaySettings(
        dataFolder,
        DEFAULT_HOST,
        DEFAULT_PORT,
        List.of(),
        Map.of(),
        null,
        DEFAULT_CACHE_BYTES,
        new EngineLimits(0, 0),
        null,
        DEFAULT_HASH_ROUNDS);
  }

  public GatewaySettings withAddress(String newHost, int newPort) {
    return new GatewaySettings(
        dataFolder,
        newHost,
        newPort,
        allowedDirectories,
        endpoints,
        adminPassword,
        cacheBytes,
        engineLimits,
        pluginFolder,
        hashRounds);
  }

  public GatewaySettings withAllowedDirectories(List<Path> directories) {
    return new GatewaySettings(
        dataFolder,
        host,
        port,
        directories,
        endpoints,
        adminPassword,
        cacheBytes,
        engineLimits,
        pluginFolder,
        hashRounds);
  }

  public GatewaySettings withEndpoints(Map<String, URI> newEndpoints) {
    return new GatewaySettings(
        dataFolder,
        host,
        port,
        allowedDirectories,
        newEndpoints,
        adminPassword,
        cacheBytes,
        engineLimits,
        pluginFolder,
        hashRounds);
  }

  public GatewaySettings withAdminPassword(@Nullable String password) {
    return new GatewaySettings(
        dataFolder,
        host,
        port,
        allowedDirectories,
        endpoints,
        password,
        cacheBytes,
        engineLimits,
        pluginFolder,
        hashRounds);
  }

  public GatewaySettings withLimits(long newCacheBytes, EngineLimits newEngineLimits) {
    return new GatewaySettings(
        dataFolder,
        host,
        port,
        allowedDirectories,
        endpoints,
        adminPassword,
        newCacheBytes,
        newEngineLimits,
        pluginFolder,
        hashRounds);
  }

  public GatewaySettings withPluginFolder(@Nullable Path folder) {
    return new GatewaySettings(
        dataFolder,
        host,
        port,
        allowedDirectories,
        endpoints,
        adminPassword,
        cacheBytes,
        engineLimits,
        folder,
        hashRounds);
  }

  /** For a gateway whose data folder, and so its hashes, will be thrown away when it stops. */
  public GatewaySettings withQuickHashing() {
    return new GatewaySettings(
        dataFolder,
        host,
        port,
        allowedDirectories,
        endpoints,
        adminPassword,
        cacheBytes,
        engineLimits,
        pluginFolder,
        QUICK_HASH_ROUNDS);
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "GatewaySettings[" + dataFolder + ", " + host + ":" + port + "]";
  }
}
