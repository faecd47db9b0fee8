package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.sluice.store.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Azure's Blob emulator, on a free loopback port. */
public final class Azurite implements AutoCloseable {
  public static final String ACCOUNT = "acct";
  public static final String HOST = ACCOUNT + ".blob.core.windows.net";

  private static final Pattern LISTENING = Pattern.compile("listens on (http://\\S+)");

  private final List<String> storage;
  private final String key;
  private final URI endpoint;
  private final BlobServiceClient client;
  private final Map<String, BlobContainerClient> containers = new ConcurrentHashMap<>();
  private volatile Process process;

  private Azurite(List<String> storage) {
    byte[] secret = new byte[64];
    new SecureRandom().nextBytes(secret);
    this.storage = storage;
    this.key = Base64.getEncoder().encodeToString(secret);
    this.process = launch(storage, key, 0);
    this.endpoint = URI.create(awaitAddress(process) + "/" + ACCOUNT);
    this.client =
        new BlobServiceClientBuilder()
            .endpoint(endpoint.toString())
            .credential(new StorageSharedKeyCredential(ACCOUNT, key))
            .buildClient();
  }

  /**
   * Starts one that holds its blobs in memory, or skips the calling test if Azurite is not
   * installed.
   */
  public static Azurite start() {
    return new Azurite(List.of("--inMemoryPersistence"));
  }

  /** Starts one whose blobs outlast a {@link #restart}. */
  public static Azurite startOnDisk(Path folder) {
    return new Azurite(List.of("--location", folder.toString()));
  }

  /** Lets it save its blobs and end. */
  public void stop() {
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join();
    close();
  }

  /** Starts it again, on the same port. */
  public void restart() {
    stop();
    process = launch(storage, key, endpoint.getPort());
    awaitAddress(process);
  }

  private static Process launch(List<String> storage, String key, int port) {
    ProcessBuilder builder =
        new ProcessBuilder(
                Prerequisites.program("azurite-blob").toString(),
                "--blobHost",
                "127.0.0.1",
                "--blobPort",
                Integer.toString(port),
                "--silent",
                "--skipApiVersionCheck",
                "--disableTelemetry")
            .redirectErrorStream(true);
    builder.command().addAll(storage);
    builder.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ":" + key);
    try {
      Process process = builder.start();
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String awaitAddress(Process process) {
    StringBuilder said = new StringBuilder();
    return process
        .inputReader(UTF_8)
        .lines()
        .peek(line -> said.append('\n').append(line))
        .map(LISTENING::matcher)
        .filter(Matcher::find)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Azurite did not start:" + said))
        .group(1);
  }

  /** The URL for {@code --endpoint HOST=URL}. */
  public URI endpoint() {
    return endpoint;
  }

  public String key() {
    return key;
  }

  /** A token that may read and list the container, without a leading question mark. */
  public String sas(String container) {
    return container(container)
        .generateSas(
            new BlobServiceSasSignatureValues(
                OffsetDateTime.now(ZoneOffset.UTC).plusDays(1),
                BlobContainerSasPermission.parse("rl")));
  }

  /** The container, created if need be. */
  public BlobContainerClient container(String name) {
    return containers.computeIfAbsent(name, client::createBlobContainer);
  }

  public void upload(String container, String blob, byte[] content) {
    container(container).getBlobClient(blob).upload(BinaryData.fromBytes(content), true);
  }

  public void upload(String container, String blob, String text) {
    upload(container, blob, text.getBytes(UTF_8));
  }

  /** Uploads every file under a local folder, to its relative path under {@code prefix}. */
  public void uploadFolder(String container, String prefix, Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        String blob = Keys.join(Keys.normalize(prefix), folder.relativize(file).toString());
        upload(container, blob, Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
