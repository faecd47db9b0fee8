package dev.sluice.testing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * An S3 server on free loopback ports, with two buckets. It takes one write at once, and holds back
 * any further ones until it is 15 seconds old.
 */
public final class SeaweedFs implements AutoCloseable {
  /** The host for locations, which {@code --endpoint} leads to the server. */
  public static final String HOST = "s3.test:9000";

  public static final String BUCKET = "private";

  /** Anybody may read and list this one. */
  public static final String PUBLIC_BUCKET = "public";

  public static final String KEY_ID = "tester";

  private static final String LOOPBACK = "127.0.0.1";
  private static final int START_TRIES = 1200;
  private static final String IDENTITIES =
      """
      {"identities": [
        {"name": "tester", "actions": ["Admin"],
         "credentials": [{"accessKey": "%s", "secretKey": "%s"}]},
        {"name": "anonymous", "actions": ["Read:%3$s", "List:%3$s"]}]}
      """;

  private final String secret = UUID.randomUUID().toString();
  private final List<Path> socketFiles = new ArrayList<>();
  private final Path folder;
  private final Process process;
  private final URI endpoint;
  private final S3Client client;

  private SeaweedFs(Path program) throws IOException {
    folder = Files.createTempDirectory("sluice-s3");
    Files.writeString(
        folder.resolve("s3.json"), IDENTITIES.formatted(KEY_ID, secret, PUBLIC_BUCKET));
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "server",
                "-dir=" + folder,
                "-ip=" + LOOPBACK,
                "-ip.bind=" + LOOPBACK,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=64",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.config=s3.json",
                "-s3.iam=false",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + folder.resolve("s3.sock")));
    List<ServerSocket> free = new ArrayList<>();
    for (String part : List.of("s3", "master", "volume", "filer")) {
      for (String option : List.of("port", "port.grpc")) {
        ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK));
        free.add(socket);
        command.add("-" + part + "." + option + "=" + socket.getLocalPort());
      }
      // No option moves these.
      int grpcPort = free.get(free.size() - 1).getLocalPort();
      socketFiles.add(Path.of("/tmp/seaweedfs-" + part + "-grpc-" + grpcPort + ".sock"));
    }
    endpoint = URI.create("http://" + LOOPBACK + ":" + free.get(0).getLocalPort());
    for (ServerSocket socket : free) {
      socket.close();
    }
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    // By default it makes seven volumes for a bucket, which is slow.
    builder.environment().put("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
    process =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    client =
        S3Client.builder()
            .endpointOverride(endpoint)
            .region(Region.US_EAST_1)
            .defaultsMode(DefaultsMode.STANDARD)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY_ID, secret)))
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
            .overrideConfiguration(
                settings ->
                    settings
                        .defaultProfileFile(ProfileFile.aggregator().build())
                        .retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build();
  }

  /** Starts one, or skips the calling test if SeaweedFS is not installed. */
  public static SeaweedFs start() throws IOException {
    SeaweedFs server = new SeaweedFs(Prerequisites.program("weed"));
    server.awaitSuccess(() -> server.client.createBucket(create -> create.bucket(BUCKET)));
    server.client.createBucket(create -> create.bucket(PUBLIC_BUCKET));
    return server;
  }

  private void awaitSuccess(Runnable request) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        request.run();
        return;
      } catch (SdkException e) {
        if (tries == START_TRIES || !process.isAlive()) {
          throw new IOException(
              "SeaweedFS is not ready:\n" + Files.readString(folder.resolve("log")), e);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
  }

  /** The URL for {@code --endpoint HOST=URL}. */
  public URI endpoint() {
    return endpoint;
  }

  public String secret() {
    return secret;
  }

  public void upload(String bucket, String key, String text) throws IOException {
    awaitSuccess(
        () -> client.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromString(text)));
  }

  public void upload(String bucket, String key, Path file) throws IOException {
    awaitSuccess(() -> client.putObject(put -> put.bucket(bucket).key(key), file));
  }

  public void delete(String bucket, String key) {
    client.deleteObject(delete -> delete.bucket(bucket).key(key));
  }

  @Override
  public void close() throws IOException {
    client.close();
    process.destroyForcibly().onExit().join();
    for (Path file : socketFiles) {
      Files.deleteIfExists(file);
    }
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
