package dev.sluice.sqltests.writing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.testing.Azurite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Rejected rows are kept in files, and shown in sys.rejected_rows. */
@ExtendWith(SharedLakes.class)
class RejectedRowsTest {
  private final Lakes lakes;

  RejectedRowsTest(Lakes lakes) {
    this.lakes = lakes;
  }

  private static final String ROWS = "1,a\nx,\"b\n\"\"c\"\"\"\n3,d\n4.5,e\n";
  private static final String REJECTED = "x,\"b\n\"\"c\"\"\"\n4.5,e\n";
  private static final String STAMP = "/_rejectedrows/\\d{8}-\\d{6}";

  @Test
  void aTableKeepsThemWithinAndPastItsLimitAndNeverReadsThem() throws Exception {
    lakes.write("dirty/a.csv", ROWS);
    lakes.run(
        "CREATE EXTERNAL TABLE dirty (id int, v varchar(9)) WITH (LOCATION = 'dirty/**', DATA_SOURCE = disk, FILE_FORMAT = csv, REJECT_VALUE = 2, REJECTED_ROW_LOCATION = '/dirty')");
    assertThat(lakes.rows("SELECT v FROM dirty ORDER BY v OPTION (LABEL = 'dirty')"))
        .containsExactly("a", "d");
    List<Path> files = lakes.files("dirty/_rejectedrows");
    assertThat(files).hasSize(2);
    assertThat(files.get(0).toString()).matches(".*" + STAMP + "-QID\\d+-\\w+/error.json");
    assertThat(Files.readString(files.get(1))).isEqualTo(REJECTED);
    JsonNode second = new ObjectMapper().readTree(files.get(0).toFile()).get(1);
    assertThat(
            Stream.of("Error", "Row", "Column", "Value", "File")
                .map(name -> second.get(name).asText()))
        .containsExactly(
            "Cannot convert '4.5' to int.", "5", "id", "4.5", lakes.url("dirty/a.csv"));
    assertThat(
            lakes.rows(
                "SELECT table_name, file_path, line_number, column_name, value, reason FROM sys.rejected_rows r JOIN sys.dm_pdw_exec_requests q ON q.request_id = r.request_id WHERE q.label = 'dirty' AND line_number = 2"))
        .containsExactly(
            "dbo.dirty|" + lakes.url("dirty/a.csv") + "|2|id|x|Cannot convert 'x' to int.");
    assertThat(lakes.rows("SELECT COUNT(*) FROM dirty")).containsExactly("2");

    lakes.run("ALTER EXTERNAL TABLE dirty SET (REJECT_VALUE = 1)");
    lakes.assertFails("SELECT COUNT(*) FROM dirty", "REJECT_VALUE = 1");
    assertThat(lakes.files("dirty/_rejectedrows")).hasSize(6);
    assertThat(
            lakes.rows(
                "SELECT rejected_row_location FROM sys.external_tables WHERE name = 'dirty'"))
        .containsExactly("/dirty");
  }

  @Test
  void aHadoopTablePairsDataAndReasons() throws Exception {
    lakes.azurite.upload(Lakes.CONTAINER, "old/a.csv", ROWS);
    lakes.run(
        "CREATE EXTERNAL DATA SOURCE hadoop WITH (TYPE = HADOOP, CREDENTIAL = account, LOCATION = 'wasbs://lake@"
            + Azurite.HOST
            + "')",
        "CREATE EXTERNAL TABLE old (id int, v varchar(9)) WITH (LOCATION = 'old', DATA_SOURCE = hadoop, FILE_FORMAT = csv, REJECT_VALUE = 2, REJECTED_ROW_LOCATION = 'old_bad')",
        "CREATE TABLE old_copy AS SELECT * FROM old");
    List<Path> files = lakes.download("blobs", "old_bad");
    assertThat(files.get(0).toString()).matches(".*" + STAMP + "/QID\\d+_data_\\w+\\.txt");
    assertThat(Files.readString(files.get(0))).isEqualTo(REJECTED);
    assertThat(Files.readAllLines(Path.of(files.get(0).toString().replace("_data_", "_reason_"))))
        .hasSize(2)
        .contains(Lakes.BLOBS + "/old/a.csv line 2, column id: Cannot convert 'x' to int.");
  }

  @Test
  void copyAndOpenrowsetWriteErrorFiles() throws Exception {
    lakes.azurite.upload(Lakes.CONTAINER, "bulk/a.csv", ROWS);
    String copy =
        "COPY INTO bulked FROM '%s/bulk' WITH (CREDENTIAL = (IDENTITY = 'Storage Account Key', SECRET = '%s'), MAXERRORS = 2, ERRORFILE = "
            .formatted(Lakes.BLOBS, lakes.azurite.key());
    lakes.run("CREATE TABLE bulked (id int, v varchar(9))");
    lakes.assertFails(
        copy + "'https://" + Azurite.HOST + "/other')", "rejected rows were not kept");
    assertThat(lakes.update(copy + "'/bulk_bad')")).isEqualTo(2);
    assertThat(lakes.rows("SELECT COUNT(*) FROM bulked")).containsExactly("2");
    List<Path> files = lakes.download("blobs", "bulk_bad");
    assertThat(files.get(0).toString()).matches(".*" + STAMP + "/QID\\d+_\\w+\\.Error\\.Txt");
    assertThat(Files.readString(files.get(1))).isEqualTo(REJECTED);

    assertThat(
            lakes.rows(
                "SELECT COUNT(*) FROM OPENROWSET(BULK 'bulk', DATA_SOURCE = 'blobs', FORMAT = 'CSV', MAXERRORS = 2, ERRORFILE_DATA_SOURCE = 'disk', ERRORFILE_LOCATION = 'rowset_bad') WITH (id int, v varchar(9)) AS r"))
        .containsExactly("2");
    assertThat(Files.readString(lakes.files("rowset_bad").get(1))).isEqualTo(REJECTED);
  }

  @Test
  void theViewIsBoundedAndTheFilesAreNot() throws Exception {
    String url = lakes.write("flood.csv", ("x".repeat(500) + "\n").repeat(1500) + "1\n");
    lakes.run(
        "CREATE TABLE flood (id int)",
        "COPY INTO flood FROM '%s' WITH (MAXERRORS = 2000, ERRORFILE = '%s')"
            .formatted(url, lakes.url("flood_bad")));
    assertThat(
            lakes.rows(
                "SELECT COUNT(*), MAX(LEN(value)) FROM sys.rejected_rows WHERE file_path = '"
                    + url
                    + "'"))
        .containsExactly("1000|400");
    assertThat(Files.readAllLines(lakes.files("flood_bad").get(1))).hasSize(1500);
  }
}
