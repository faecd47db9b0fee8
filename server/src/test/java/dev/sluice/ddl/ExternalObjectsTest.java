package dev.sluice.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.security.OpenKeys;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExternalObjectsTest extends DefinitionFixture {
  /** The table is made over a local folder, and then pointed at a store that is never contacted. */
  @BeforeEach
  void defineTable() throws IOException {
    Files.writeString(Files.createDirectories(files.resolve("Sales")).resolve("a.csv"), "1;x\n");
    run(
        """
        CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL k WITH IDENTITY = 'anything', SECRET = 's3cret';
        CREATE EXTERNAL DATA SOURCE lake WITH (TYPE = HADOOP, LOCATION = '%s', CREDENTIAL = k,
          PUSHDOWN = OFF, RESOURCE_MANAGER_LOCATION = 'yarn:8050');
        CREATE EXTERNAL FILE FORMAT semi WITH (FORMAT_TYPE = DELIMITEDTEXT,
          FORMAT_OPTIONS (FIELD_TERMINATOR = ';', STRING_DELIMITER = '0x22', FIRST_ROW = 2,
            USE_TYPE_DEFAULT = True, DATE_FORMAT = 'dd.MM.yyyy', Encoding = 'utf16'));
        CREATE EXTERNAL TABLE sales (id int, brand varchar(255))
          WITH (LOCATION = '/Sales', DATA_SOURCE = lake, FILE_FORMAT = semi,
                REJECT_TYPE = percentage, REJECT_VALUE = 90, REJECT_SAMPLE_VALUE = 200);
        """
            .formatted(files.toUri()));
  }

  private void moveToAzure() {
    run("ALTER EXTERNAL DATA SOURCE lake SET LOCATION = 'wasbs://raw@acct.blob.core.windows.net'");
  }

  private void assertSecretIsReadable() {
    assertThat(fileTable("sales").credential()).isEqualTo(new StoreCredential.AccountKey("s3cret"));
  }

  @Test
  void everyOptionReachesTheReader() {
    moveToAzure();
    assertThat(fileTable("sales"))
        .isEqualTo(
            new FileTable(
                "dbo.sales",
                new StoreLocation.Azure("acct.blob.core.windows.net", "raw"),
                new StoreCredential.AccountKey("s3cret"),
                "/Sales",
                true,
                new FileEncoding.Text(salesFormat()),
                List.of(
                    new Column("id", DataType.INT, true),
                    new Column(
                        "brand", DataType.varchar(255).withCollation(Collation.EXACT), true)),
                new RejectPolicy.Percentage(90, 200)));
    assertThat(the(DataSource.class, "lake"))
        .extracting(DataSource::pushdown, DataSource::options)
        .containsExactly(false, Map.of("RESOURCE_MANAGER_LOCATION", "yarn:8050"));
    assertThat(edit().current().all(CatalogObject.class).toString()).doesNotContain("s3cret");
  }

  @Test
  void alterKeepsWhatItLeavesOut() {
    run("ALTER EXTERNAL TABLE sales SET (REJECT_VALUE = 2.5)");
    assertThat(fileTable("sales").rejects()).isEqualTo(new RejectPolicy.Percentage(2.5, 200));
    run("ALTER EXTERNAL TABLE sales SET (REJECT_TYPE = VALUE)");
    assertThat(fileTable("sales").rejects()).isEqualTo(RejectPolicy.NONE);
    run(
        "ALTER EXTERNAL FILE FORMAT semi SET (FORMAT_OPTIONS (FIRST_ROW = 1),"
            + " DATA_COMPRESSION = 'org.apache.hadoop.io.compress.GzipCodec')");
    assertThat(fileTable("sales").format())
        .isEqualTo(
            new FileEncoding.Text(
                salesFormat()
                    .with(TextOption.FIRST_ROW, "1")
                    .with(TextOption.COMPRESSION, "GZIP")));
  }

  private static TextFormat salesFormat() {
    return TextFormat.of(
        OptionSyntax.FILE_FORMAT,
        Map.of(
            "FIELD_TERMINATOR",
            ";",
            "STRING_DELIMITER",
            "0x22",
            "FIRST_ROW",
            "2",
            "USE_TYPE_DEFAULT",
            "True",
            "DATE_FORMAT",
            "dd.MM.yyyy",
            "ENCODING",
            "utf16"));
  }

  @Test
  void inconsistentReadsReachTheReader() {
    run(
        "ALTER EXTERNAL TABLE sales SET"
            + " (TABLE_OPTIONS = N'{\"READ_OPTIONS\": [\"ALLOW_INCONSISTENT_READS\"]}')");
    assertThat(((FileEncoding.Text) fileTable("sales").format()).format().allowsInconsistentReads())
        .isTrue();
  }

  @Test
  void alteringACredentialWithoutASecretRemovesIt() {
    moveToAzure();
    run("ALTER DATABASE SCOPED CREDENTIAL k WITH IDENTITY = 'other'");
    assertThatThrownBy(() -> fileTable("sales"))
        .hasMessageContainingAll("credential k", "no SECRET");
  }

  @Test
  void secretsFollowTheKeyThroughItsWholeLife() {
    moveToAzure();
    Ciphertext before = the(Credential.class, "k").secret();
    run("ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'one'");
    assertThat(the(Credential.class, "k").secret()).isNotEqualTo(before);
    assertSecretIsReadable();

    run("ALTER MASTER KEY DROP ENCRYPTION BY SERVICE MASTER KEY");
    assertThatThrownBy(() -> fileTable("sales")).hasMessageContaining("OPEN MASTER KEY");
    run("OPEN MASTER KEY DECRYPTION BY PASSWORD = 'one'");
    assertSecretIsReadable();
    run("CLOSE MASTER KEY");
    assertFails(
        "ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 's3cret'",
        ErrorCode.MASTER_KEY,
        "is closed");

    run("OPEN MASTER KEY DECRYPTION BY PASSWORD = 'one'");
    run("ALTER MASTER KEY ADD ENCRYPTION BY SERVICE MASTER KEY");
    run("ALTER MASTER KEY DROP ENCRYPTION BY PASSWORD = 'one'");
    session = new OpenKeys();
    assertSecretIsReadable();
  }

  @Test
  void forceGivesUpTheSecretsOfAClosedKeyAndSaysSo() {
    run(
        """
        ALTER MASTER KEY ADD ENCRYPTION BY PASSWORD = 'forgotten';
        ALTER MASTER KEY DROP ENCRYPTION BY SERVICE MASTER KEY;
        ALTER MASTER KEY FORCE REGENERATE WITH ENCRYPTION BY PASSWORD = 'new';
        """);
    assertThat(the(Credential.class, "k").secret()).isNull();
    assertThat(warnings).singleElement().asString().contains("credential k");
  }

  @Test
  void everythingCanBeDroppedInOrder() {
    run(
        """
        DROP EXTERNAL TABLE sales;
        DROP EXTERNAL FILE FORMAT semi;
        DROP EXTERNAL DATA SOURCE lake;
        DROP DATABASE SCOPED CREDENTIAL k;
        DROP MASTER KEY;
        """);
    assertThat(files.resolve("Sales/a.csv")).exists();
    assertFails(
        "CREATE DATABASE SCOPED CREDENTIAL ^k WITH IDENTITY = 'i', SECRET = 's3cret'",
        ErrorCode.MASTER_KEY,
        "CREATE MASTER KEY");
  }

  @Test
  void parquetColumnsAreInferred() throws SQLException {
    try (Connection engine = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = engine.createStatement()) {
      statement.execute(
          "COPY (SELECT 1::BIGINT AS id, 'x' AS brand) TO '" + files.resolve("a.parquet") + "'");
    }
    run(
        """
        CREATE EXTERNAL FILE FORMAT p WITH (FORMAT_TYPE = PARQUET);
        CREATE EXTERNAL TABLE t WITH (LOCATION = 'a.parquet', DATA_SOURCE = lake, FILE_FORMAT = p);
        """);
    assertThat(the(ExternalTable.class, "t").columns())
        .extracting(Column::name, column -> column.type().kind(), c -> c.type().collation())
        .containsExactly(
            tuple("id", TypeKind.BIGINT, null), tuple("brand", TypeKind.VARCHAR, Collation.EXACT));
  }
}
