package dev.sluice.cli;

import dev.sluice.gateway.GatewaySettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every command that starts a gateway. */
final class GatewayOptions {
  static final String ADMIN_PASSWORD_VARIABLE = "SLUICE_ADMIN_PASSWORD";

  @Option(
      names = "--endpoint",
      paramLabel = "HOST=URL",
      converter = {Verbatim.class, HttpUrl.class},
      description = "Reach this storage host at another address. Repeatable.")
  Map<String, URI> endpoints = new LinkedHashMap<>();

  @Option(
      names = "--cache-size",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The most disk that copies of remote files may take. Default: 10GB.")
  long cacheBytes = GatewaySettings.DEFAULT_CACHE_BYTES;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The query engine's memory. Default: half of the machine's.")
  long memoryBytes;

  @Option(
      names = "--spill-size",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The most disk for work that outgrows memory. Default: half of what is free.")
  long spillBytes;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The most threads for one query. Default: one for each processor.")
  int threads;

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "The jars of further JDBC drivers. Default: plugins in the data folder.")
  @Nullable Path pluginFolder;

  GatewaySettings settings(Path dataFolder) {
    return GatewaySettings.of(dataFolder.toAbsolutePath().normalize())
        .withEndpoints(Map.copyOf(endpoints))
        .withSpillBytes(spillBytes)
        .withPluginFolder(pluginFolder)
        .withLimits(cacheBytes, new GatewaySettings.EngineLimits(memoryBytes, threads));
  }

  /** Where a gateway writes the password that it generates. */
  static Path passwordFile(GatewaySettings settings) {
    return settings.dataFolder().resolve("admin-password");
  }

  /** For the keys: picocli wants a converter for each half of a map. */
  static final class Verbatim implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      return text;
    }
  }

  static final class HttpUrl implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      if (!text.matches("https?://[^/].*")) {
        throw new TypeConversionException("the address must start with http:// or https://");
      }
      return URI.create(text);
    }
  }
}
