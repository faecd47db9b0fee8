package dev.sluice.gateway;

import dev.sluice.admission.LoadLimits;
import dev.sluice.audit.Retention;
import dev.sluice.protocol.Transport;
import dev.sluice.security.TokenIssuer;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a gateway is set up. Each {@code with} method gives a changed copy. */
public final class GatewaySettings {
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

  /**
   * How the port is protected, and who may log in besides those with a password.
   *
   * @param resetsAdmin whether admin gets a password as at the first start
   */
  public record Protection(
      Transport transport, @Nullable TokenIssuer issuer, boolean resetsAdmin) {}

  private final Path dataFolder;
  private Protection protection = new Protection(Transport.PLAIN, null, false);
  private String host = DEFAULT_HOST;
  private int port = DEFAULT_PORT;
  private List<Path> allowedDirectories = List.of();
  private Map<String, URI> endpoints = Map.of();
  private @Nullable String adminPassword;
  private long cacheBytes = DEFAULT_CACHE_BYTES;
  private EngineLimits engineLimits = new EngineLimits(0, 0);
  private LoadLimits loadLimits = LoadLimits.DEFAULT;
  private long spillBytes;
  private @Nullable Path pluginFolder;
  private @Nullable Path backupFolder;
  private Retention auditRetention = Retention.DEFAULT;
  private int hashRounds = DEFAULT_HASH_ROUNDS;

  private GatewaySettings(Path dataFolder) {
    this.dataFolder = dataFolder;
  }

  public static GatewaySettings of(Path dataFolder) {
    return new GatewaySettings(dataFolder);
  }

  public Path dataFolder() {
    return dataFolder;
  }

  public String host() {
    return host;
  }

  /** 0 for any free one. */
  public int port() {
    return port;
  }

  /** Where {@code file:} and {@code sqlite:} sources may point. */
  public List<Path> allowedDirectories() {
    return allowedDirectories;
  }

  /** Storage hosts to reach somewhere else. */
  public Map<String, URI> endpoints() {
    return endpoints;
  }

  /** Used at the first start, or to reset it; null to generate one. */
  public @Nullable String adminPassword() {
    return adminPassword;
  }

  public long cacheBytes() {
    return cacheBytes;
  }

  public EngineLimits engineLimits() {
    return engineLimits;
  }

  public LoadLimits loadLimits() {
    return loadLimits;
  }

  /** The most that the engine may spill; 0 for half of the disk that is free at the start. */
  public long spillBytes() {
    return spillBytes;
  }

  /** Holds jars of JDBC drivers; null for {@code plugins} in the data folder. */
  public @Nullable Path pluginFolder() {
    return pluginFolder;
  }

  /** Of PBKDF2, for new passwords. Each stored hash records its own count. */
  public int hashRounds() {
    return hashRounds;
  }

  public Protection protection() {
    return protection;
  }

  public GatewaySettings withProtection(Protection newProtection) {
    return with(copy -> copy.protection = newProtection);
  }

  public GatewaySettings withAddress(String newHost, int newPort) {
    return with(
        copy -> {
          copy.host = newHost;
          copy.port = newPort;
        });
  }

  public GatewaySettings withAllowedDirectories(List<Path> directories) {
    return with(copy -> copy.allowedDirectories = directories);
  }

  public GatewaySettings withEndpoints(Map<String, URI> newEndpoints) {
    return with(copy -> copy.endpoints = newEndpoints);
  }

  public GatewaySettings withAdminPassword(@Nullable String password) {
    return with(copy -> copy.adminPassword = password);
  }

  public GatewaySettings withLimits(long newCacheBytes, EngineLimits newEngineLimits) {
    return with(
        copy -> {
          copy.cacheBytes = newCacheBytes;
          copy.engineLimits = newEngineLimits;
        });
  }

  /** Null for {@code backups} in the data folder. */
  public @Nullable Path backupFolder() {
    return backupFolder;
  }

  public GatewaySettings withBackupFolder(@Nullable Path folder) {
    return with(copy -> copy.backupFolder = folder);
  }

  public Retention auditRetention() {
    return auditRetention;
  }

  public GatewaySettings withAuditRetention(Retention retention) {
    return with(copy -> copy.auditRetention = retention);
  }

  public GatewaySettings withLoadLimits(LoadLimits limits) {
    return with(copy -> copy.loadLimits = limits);
  }

  public GatewaySettings withSpillBytes(long bytes) {
    return with(copy -> copy.spillBytes = bytes);
  }

  public GatewaySettings withPluginFolder(@Nullable Path folder) {
    return with(copy -> copy.pluginFolder = folder);
  }

  /** For a gateway whose data folder, and so its hashes, will be thrown away when it stops. */
  public GatewaySettings withQuickHashing() {
    return with(copy -> copy.hashRounds = QUICK_HASH_ROUNDS);
  }

  private GatewaySettings with(Consumer<GatewaySettings> change) {
    GatewaySettings copy = new GatewaySettings(dataFolder);
    copy.protection = protection;
    copy.host = host;
    copy.port = port;
    copy.allowedDirectories = allowedDirectories;
    copy.endpoints = endpoints;
    copy.adminPassword = adminPassword;
    copy.cacheBytes = cacheBytes;
    copy.engineLimits = engineLimits;
    copy.loadLimits = loadLimits;
    copy.spillBytes = spillBytes;
    copy.pluginFolder = pluginFolder;
    copy.backupFolder = backupFolder;
    copy.hashRounds = hashRounds;
    copy.auditRetention = auditRetention;
    change.accept(copy);
    return copy;
  }
}
