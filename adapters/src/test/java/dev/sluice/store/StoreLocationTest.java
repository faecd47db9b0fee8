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
  @ValueSource(strings = {"adl", "hdfs", "teradata", "mongodb", "s3", "ftp"})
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
    assertFails(
        ErrorCode.NOT_SUPPORTED,
        () -> StoreCredential.of("Managed Identity", null),
        "Managed Identity");
    assertFails(
        ErrorCode.NOT_SUPPORTED,
        () -> StoreCredential.of("id@https://login.example", "x"),
        "service principal");
  }
}
