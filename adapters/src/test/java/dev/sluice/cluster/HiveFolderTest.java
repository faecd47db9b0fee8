package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.store.StoreLocation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveFolderTest {
  @ParameterizedTest
  @CsvSource({
    "file:///data/a%20b, file:///data/a b",
    "s3://s3.eu-west-1.amazonaws.com/bucket/raw, s3://bucket/raw",
    "wasbs://raw@acct.blob.core.windows.net/x, wasbs://raw@acct.blob.core.windows.net/x",
    "abfs://raw@acct.dfs.core.windows.net, abfs://raw@acct.dfs.core.windows.net",
    "https://acct.blob.core.windows.net/raw/x, abfss://raw@acct.dfs.core.windows.net/x",
    "adls://acct.dfs.core.usgovcloudapi.net/raw/x, abfss://raw@acct.dfs.core.usgovcloudapi.net/x"
  })
  void namesStorageAsTrinoDoes(String written, String url) {
    assertThat(HiveFolder.url(StoreLocation.parse(written), written)).isEqualTo(url);
  }
}
