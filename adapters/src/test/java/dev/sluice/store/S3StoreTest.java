package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static dev.sluice.testing.SeaweedFs.BUCKET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.SeaweedFs;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Long because SeaweedFS holds back writes while it warms up. */
@Tag("long")
class S3StoreTest extends RemoteStoreContract {
  private static SeaweedFs s3;

  private final String folder = UUID.randomUUID().toString();

  @BeforeAll
  static void start() throws IOException {
    s3 = SeaweedFs.start();
    s3.upload(SeaweedFs.PUBLIC_BUCKET, "a", "open");
  }

  @AfterAll
  static void stop() throws IOException {
    if (s3 != null) {
      s3.close();
    }
  }

  @Override
  URI endpoint() {
    return s3.endpoint();
  }

  @Override
  String endpointHost() {
    return SeaweedFs.HOST;
  }

  @Override
  StoreLocation location() {
    return new StoreLocation.S3(SeaweedFs.HOST, "");
  }

  @Override
  StoreCredential credential() {
    return new StoreCredential.S3Key(SeaweedFs.KEY_ID, s3.secret());
  }

  @Override
  String root() {
    return BUCKET + "/" + folder;
  }

  @Override
  void write(String path, String text) throws IOException {
    s3.upload(BUCKET, folder + "/" + path, text);
  }

  @Override
  void delete(String path) {
    s3.delete(BUCKET, folder + "/" + path);
  }

  @Test
  void folderMarkersAreNotFiles() throws IOException {
    write("a", "x");
    write("slash/", "");
    write("hadoop_$folder$", "");
    assertThat(list(EVERYTHING)).containsExactly("a");
  }

  @Test
  void aPublicBucketIsReadWithoutASignature() throws IOException {
    ObjectStore store = open(null);
    ObjectStore.Entry file = store.list(SeaweedFs.PUBLIC_BUCKET, EVERYTHING).orElseThrow().get(0);
    assertThat(new EntryStream(store, file)).hasContent("open");
    assertThat(proxy.requests).hasSize(2).noneMatch(request -> request.contains("Authorization"));
  }

  @Test
  void aWrongKeyIsRefusedWithoutBeingShown() {
    assertFails(
            ErrorCode.SOURCE_DENIED,
            () -> open(new StoreCredential.S3Key(SeaweedFs.KEY_ID, "hush")).checkAccess(root()),
            "S3 access key")
        .hasMessageNotContaining("hush")
        .hasNoCause();
    assertFails(
        ErrorCode.INVALID_OPTION, () -> open(new StoreCredential.AccountKey("a")), "S3 Access Key");
  }

  @Test
  void aStoreThatIgnoresConditionsOrRangesGivesNoWrongBytes() throws IOException {
    ObjectStore.Entry file = digits();
    proxy.next(FaultProxy.reply(200, "0123456789", "ETag: \"" + file.version() + "\""));
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> read(file, 3, 4), "another range");
    proxy.next(FaultProxy.reply(206, "abcd", "ETag: \"new\"", "Content-Range: bytes 3-6/10"));
    assertFails(ErrorCode.SOURCE_CHANGED, () -> read(file, 3, 4));
    proxy.next(FaultProxy.reply(200, ""));
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> find("a"), "without an ETag");
  }

  @Test
  void anAwsHostGivesTheRegionAndAWrongOneIsExplained() {
    String host = "s3.eu-west-1.amazonaws.com";
    ObjectStore aws =
        new Stores(new LocalStore(List.of(), List.of()), Map.of(host, proxy.endpoint()))
            .open(new StoreLocation.S3(host, ""), credential(), context);
    proxy.always(FaultProxy.reply(301, "", "x-amz-bucket-region: eu-north-1"));
    assertFails(
        ErrorCode.SOURCE_NOT_FOUND, () -> aws.find("b/a"), "s3://s3.eu-north-1.amazonaws.com/");
    assertThat(proxy.requests).singleElement().asString().contains("/eu-west-1/s3/aws4_request");
  }

  @Test
  void plainHttpNeedsAnEndpoint() {
    assertThat(new Endpoints(Map.of()).urlOf("minio:9000")).isEqualTo("https://minio:9000");
  }
}
