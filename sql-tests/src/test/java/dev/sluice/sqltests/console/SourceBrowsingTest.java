package dev.sluice.sqltests.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** sp_list_files and sp_draft_external_table, on disk and in Azurite. */
class SourceBrowsingTest {
  private static final Map<String, String> TEXTS =
      Map.of(
          "plain.csv", "id,name\n1,\"a, b\"\n2,\"\"\n",
          "it's].tsv", "o'clock]\t=sum\n007\t1.5\n008\t2\n",
          "german.csv", "Umsatz 2025\n\nTag;Betrag\n24.12.2025;1.234,50\n25.12.2025;7,00\n",
          "bare.psv", "1|x\n2|y\n",
          "hive.txt", "1\001x\n2\001y\n",
          "lines.jsonl", "{\"a\": 1, \"b\": {\"c\": 2}}\n{\"a\": 2}\n",
          "days/day=2025-01-01/a.csv", "n,m\n1,2\n",
          "days/day=2025-01-02/a.csv", "n,m\n3,4\n");

  private static Azurite azurite;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException, SQLException {
    azurite = Azurite.start();
    gateway = TestGateway.start(azurite);
    Path root = gateway.lake().resolve("root");
    for (Map.Entry<String, String> text : TEXTS.entrySet()) {
      Files.createDirectories(root.resolve(text.getKey()).getParent());
      Files.writeString(root.resolve(text.getKey()), text.getValue());
    }
    ParquetFixture.write(
        root.resolve("parts/y=1/a.parquet"), "SELECT 1.5::DECIMAL(4,2) AS d, [1, 2] AS list");
    azurite.uploadFolder("lake", "", root);
    gateway.execute(
        """
        CREATE MASTER KEY; CREATE DATABASE SCOPED CREDENTIAL account WITH IDENTITY = 'account', SECRET = '%s';
        CREATE EXTERNAL DATA SOURCE near WITH (LOCATION = '%s');
        CREATE EXTERNAL DATA SOURCE far WITH (LOCATION = 'abs://lake@%s', CREDENTIAL = account)
        """
            .formatted(azurite.key(), root.toUri(), Azurite.HOST));
  }

  @AfterAll
  static void stop() throws IOException {
    if (azurite != null) {
      gateway.close();
      azurite.close();
    }
  }

  @Test
  void oneFolderIsListed() throws SQLException {
    for (String source : List.of("near", "far")) {
      assertThat(gateway.rows("EXEC sp_list_files " + source))
          .hasSize(8)
          .startsWith("days|1|NULL|NULL", "parts|1|NULL|NULL")
          .anyMatch(row -> row.startsWith("bare.psv|0|8|2"));
      assertThat(gateway.rows("EXEC sp_list_files %s, '/days/'".formatted(source)))
          .containsExactly("day=2025-01-01|1|NULL|NULL", "day=2025-01-02|1|NULL|NULL");
      assertThatThrownBy(() -> gateway.rows("EXEC sp_list_files %s, 'Days'".formatted(source)))
          .hasMessageContaining("no folder");
    }
  }

  @Test
  void noListingLeavesItsSource() throws IOException {
    Path linked = Files.createDirectories(gateway.lake().resolve("linked"));
    Files.createSymbolicLink(linked.resolve("out"), gateway.lake().resolve("root"));
    assertThatThrownBy(() -> gateway.rows("EXEC sp_list_files near, '..'"))
        .hasMessageContaining("'..'");
    assertThatThrownBy(
            () ->
                gateway.execute(
                    "CREATE EXTERNAL DATA SOURCE linked WITH (LOCATION = '%s'); EXEC sp_list_files linked, 'out'"
                        .formatted(linked.toUri())))
        .hasMessageContaining("outside its data source's folder");
  }

  @Test
  void aDraftReadsWhatThePreviewShowed() throws SQLException {
    for (String source : List.of("near", "far")) {
      for (String location :
          List.of(
              "plain.csv",
              "it's].tsv",
              "german.csv",
              "bare.psv",
              "hive.txt",
              "lines.jsonl",
              "days/",
              "parts")) {
        String path = Sql.literal(location);
        String script =
            gateway
                .rows(
                    "EXEC sp_draft_external_table %s, %s, 'dbo.[a ]]table]'"
                        .formatted(source, path))
                .get(0);
        assertThat(script.contains("FILE FORMAT") && source.equals("far"))
            .as("a format is made twice: %s", script)
            .isFalse();
        gateway.execute(script);
        assertThat(gateway.rows("SELECT * FROM [a ]]table]"))
            .as(script)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(
                gateway.rows(
                    "SELECT * FROM OPENROWSET(BULK %s, DATA_SOURCE = '%s') r"
                        .formatted(path, source)));
        gateway.execute("DROP EXTERNAL TABLE [a ]]table]");
      }
    }
  }
}
