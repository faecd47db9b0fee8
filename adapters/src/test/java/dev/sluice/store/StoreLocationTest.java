package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.Azurite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreLocationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "wasbs://raw@acct.blob.core.windows.net/a b", "ABFSS://raw@Acct.dfs.core.windows.net/a b/",
        "abs://acct.blob.core.windows.net/raw/a b", "adls://acct.dfs.core.windows.net/raw//a b",
        "https://acct.blob.core.windows.net/raw/a%20b"
      })
  void everySpellingNamesTheSamePlace(String location) {
    assertThat(StoreLocation.parse(location))
        .isEqualTo(new StoreLocation.Azure(Azurite.HOST, "raw/a b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"adl", "hdfs", "teradata", "mongodb", "ftp"})
  void otherPrefixesAreRefusedByName(String prefix) {
    assertFails(
        ErrorCode.NOT_SUPPORTED, () -> StoreLocation.parse(prefix + "://host"), prefix + "://");
  }

  @ParameterizedTest
  @CsvSource({
    "https://acct.blob.core.windows.net/raw?sig=hush, credential",
    "https://user:hush@acct.blob.core.windows.net/raw, container",
    "https://files.example/raw, --endpoint",
    "file://data/sales, absolute",
    "file:///data/%2e%2e/sales, ..",
    "s3://a..b/key, begins with a host",
    "s3://bucket/key, begins with a host",
    "s3://id:hush@minio.example/bucket, S3 Access Key",
    "/data, prefix://path"
  })
  void mistakesAreExplainedWithoutBeingQuoted(String location, String advice) {
    assertFails(ErrorCode.INVALID_OPTION, () -> StoreLocation.parse(location), advice)
        .hasMessageNotContaining("hush");
  }

  @Test
  void credentialsAreKeysOrSignaturesAndKeepTheirSecrets() {
    assertThat(StoreCredential.of("shared access signature", "?sig=hush"))
        .isEqualTo(new StoreCredential.Signature("sig=hush"))
        .hasToString("shared access signature");
    assertThat(StoreCredential.of("anything", "hush")).hasToString("account key");
    assertThat(StoreCredential.of("s3 access key", "id:hu:sh"))
        .isEqualTo(new StoreCredential.S3Key("id", "hu:sh"))
        .hasToString("S3 access key");
    assertFails(
        ErrorCode.NOT_SUPPORTED, () -> StoreCredential.of("user identity", null), "User Identity");
  }

  @ParameterizedTest
  @CsvSource({
    "Managed Identity, no SECRET",
    "S3 Access Key, <key id>:<secret key>",
    "id@https://login.example/tenant/oauth2/token, login.microsoftonline.com",
    "id@http://login.microsoftonline.com/tenant/oauth2/token, https://",
    "id@https://login.microsoftonline.com/tenant, oauth2"
  })
  void malformedCredentialsAreExplained(String identity, String advice) {
    assertFails(ErrorCode.INVALID_OPTION, () -> StoreCredential.of(identity, "hush"), advice)
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @CsvSource({
    "s3://Minio.example:9000/b/k, minio.example:9000, b/k",
    "s3://minio:443/, minio, ''",
    "s3://s3.amazonaws.com/b/k, s3.amazonaws.com, b/k",
    "s3://my.b.s3.eu-west-1.amazonaws.com:443/k, s3.eu-west-1.amazonaws.com, my.b/k",
    "https://b.s3-us-gov-west-1.amazonaws.com, s3.us-gov-west-1.amazonaws.com, b"
  })
  void theBucketMayBeInAnAwsHost(String location, String host, String path) {
    assertThat(StoreLocation.parse(location)).isEqualTo(new StoreLocation.S3(host, path));
  }

  @ParameterizedTest
  @CsvSource({
    "https://acct.blob.core.windows.net/raw/, a%20b/*/, a b/*/",
    "abfss://raw@acct.dfs.core.windows.net/, raw/**, raw/**",
    "s3://b.s3.amazonaws.com/, b/x.csv, b/x.csv",
    "s3://minio:9000/b/, '', ''",
    "file:///, data/x.csv, data/x.csv"
  })
  void aUrlSplitsAtItsContainer(String root, String written, String path) {
    assertThat(StoreUrl.parse(root + written))
        .isEqualTo(new StoreUrl(StoreLocation.parse(root), path, null));
  }

  @Test
  void aSignatureIsTakenOutOfAUrl() {
    StoreUrl url = StoreUrl.parse("https://acct.blob.core.windows.net/raw/a.csv?sv=1&sig=hush%2F");
    assertThat(url.signature()).isEqualTo(new StoreCredential.Signature("sv=1&sig=hush%2F"));
    assertThat(url.path()).isEqualTo("a.csv");
    assertThat(url.toString()).doesNotContain("hush");
    assertFails(ErrorCode.INVALID_OPTION, () -> StoreUrl.parse("s3://minio:9000/b/a?sig=hush"))
        .hasMessageNotContaining("hush");
  }
}
