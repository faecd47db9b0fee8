package dev.sluice.sqltests;

import static dev.sluice.testing.DeltaFixture.add;
import static dev.sluice.testing.DeltaFixture.fields;
import static dev.sluice.testing.DeltaFixture.metadata;
import static dev.sluice.testing.DeltaFixture.protocol;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.testing.DeltaFixture;
import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.TestGateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Delta tables that the tests write. {@link DeltaCorpusTest} reads those of real writers. */
class DeltaTest {
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '" + folder("").toUri() + "')",
        "CREATE EXTERNAL FILE FORMAT delta WITH (FORMAT_TYPE = DELTA)");
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void eachQuerySeesTheLatestCommit() throws Exception {
    DeltaFixture table = DeltaFixture.create(folder("live"));
    define("live", "", "");
    assertThat(gateway.rows("SELECT * FROM live")).isEmpty();
    String first = table.append("a", 1, 2);
    table.append("b", 3);
    assertThat(gateway.rows("SELECT * FROM live ORDER BY id")).containsExactly("1|a", "2|a", "3|b");
    assertThat(gateway.rows("SELECT l.filepath() FROM live l WHERE id = 1"))
        .containsExactly("live/" + first);
    table.remove(first);
    assertThat(gateway.rows("SELECT * FROM live")).containsExactly("3|b");
  }

  @Test
  void aTableMadeAgainAtTheSameVersionIsReadAgain() throws Exception {
    DeltaFixture.create(folder("again")).append("a", 1);
    assertThat(rows("*", "again", "")).containsExactly("1|a");
    MoreFiles.deleteRecursively(folder("again"), RecursiveDeleteOption.ALLOW_INSECURE);
    DeltaFixture.create(folder("again")).append("a", 2);
    assertThat(rows("*", "again", "")).containsExactly("2|a");
  }

  @Test
  void earlierVersionsAreReadByNumberAndByTime() throws Exception {
    DeltaFixture table = DeltaFixture.create(folder("past"));
    String first = table.append("a", 1);
    table.remove(first);
    table.append("a", 3);
    for (int version = 0; version < 4; version++) {
      Files.setLastModifiedTime(
          folder("past/_delta_log/" + "0".repeat(19) + version + ".json"),
          FileTime.from(Instant.parse("2024-01-0" + (version + 1) + "T12:00:00Z")));
    }
    assertThat(past("VERSION_AS_OF = 1")).containsExactly("1");
    assertThat(past("TIMESTAMP_AS_OF = '2024-01-03'")).containsExactly("1");
    assertThat(past("TIMESTAMP_AS_OF = '2024-01-03 13:59:59 +02:00'")).containsExactly("1");
    assertThat(past("TIMESTAMP_AS_OF = '2024-01-03 12:00'")).isEmpty();
    assertThatThrownBy(() -> past("VERSION_AS_OF = 9"))
        .hasMessageContaining("latest available version is 3");
    assertThatThrownBy(() -> past("TIMESTAMP_AS_OF = '2023-01-01'"))
        .hasMessageContaining("before the earliest");
    assertThatThrownBy(() -> past("VERSION_AS_OF = -1"))
        .hasMessageContaining("VERSION_AS_OF must be");

    define("past", "(id int)", ", VERSION_AS_OF = 1");
    gateway.restart();
    assertThat(gateway.rows("SELECT * FROM past")).containsExactly("1");
    gateway.execute("ALTER EXTERNAL TABLE past SET TIMESTAMP_AS_OF = '2024-01-04 12:00'");
    assertThat(gateway.rows("SELECT * FROM past")).containsExactly("3");

    Files.delete(folder("past").resolve(first));
    assertThatThrownBy(() -> past("VERSION_AS_OF = 1"))
        .hasMessageContaining(first)
        .hasMessageContaining("VACUUM");
  }

  @Test
  void partitionsAndStatisticsSkipFiles() throws Exception {
    DeltaFixture table = DeltaFixture.create(folder("skip"));
    table.append("a", 1, 5);
    // A query that opened this file would fail.
    Files.delete(folder("skip").resolve(table.append("b", 10, 20)));
    assertThat(rows("id", "skip", "WHERE part = 'a'")).containsExactlyInAnyOrder("1", "5");
    assertThat(rows("id", "skip", "WHERE id IN (5, 21)")).containsExactly("5");
    assertThat(rows("id", "skip", "WHERE UPPER(part) = 'A' AND id <> 1")).containsExactly("5");
    assertThatThrownBy(() -> rows("id", "skip", "WHERE id >= 20")).hasMessageContaining("is gone");
  }

  @Test
  void cutStatisticsHideNoRow() throws Exception {
    ParquetFixture.write(
        folder("cut/f.parquet"),
        "SELECT 'abcdéf' AS s, TIMESTAMP '2024-01-01 10:00:00.123999' AS t, 12345678901234567.89 AS d");
    String bounds =
        "{\"s\":\"abcd\",\"t\":\"2024-01-01T12:00:00.123+02:00\",\"d\":1.2345678901234568e16}";
    new DeltaFixture(folder("cut"))
        .commit(
            protocol(),
            metadata(fields("s string, t timestamp, d decimal(19,2)"), Map.of()),
            add(
                "f.parquet",
                Map.of(),
                "{\"numRecords\":1,\"minValues\":%s,\"maxValues\":%s}".formatted(bounds, bounds)));
    assertThat(
            rows(
                "COUNT(*)",
                "cut",
                "WHERE s = 'abcdéf' AND t > '2024-01-01 10:00:00.1235' AND d = 12345678901234567.89"))
        .containsExactly("1");
  }

  @Test
  void partitionValuesAndWidenedColumnsTakeTheSchemasTypes() throws Exception {
    ParquetFixture.write(
        folder("wide/a b.parquet"),
        "SELECT 7::INT AS n, 1.5::FLOAT AS f, DATE '2024-02-29' AS day, 3::INT AS m");
    new DeltaFixture(folder("wide"))
        .commit(
            protocol("typeWidening", "timestampNtz"),
            metadata(
                fields(
                    "n long, f double, day timestamp_ntz, m decimal(12,2), added string, at timestamp, tiny decimal(20,9), flag boolean, none integer"),
                Map.of(),
                "at",
                "tiny",
                "flag",
                "none"),
            add(
                "a%20b.parquet",
                Map.of(
                    "at",
                    "2024-01-01T10:00:00.123456Z",
                    "tiny",
                    "1E-9",
                    "flag",
                    "true",
                    "none",
                    ""),
                ""));
    assertThat(
            rows(
                "n + 3000000000, f, CONVERT(varchar(19), day, 120), m, added, CAST([at] AS varchar(26)), tiny * 1000000000, flag + 0, none",
                "wide",
                ""))
        .containsExactly(
            "3000000007|1.5|2024-02-29 00:00:00|3.00|NULL|2024-01-01 10:00:00.123456|1.000000000|1|NULL");
  }

  @Test
  void mappedColumnsAreFoundByNameOrById() throws Exception {
    String field =
        "{\"name\":\"%s\",\"type\":%s,\"nullable\":true,\"metadata\":{\"delta.columnMapping.id\":%s,\"delta.columnMapping.physicalName\":\"%s\"}}";
    String struct =
        "{\"type\":\"struct\",\"fields\":[" + field.formatted("city", "\"string\"", 3, "c3") + "]}";
    String schema =
        "["
            + field.formatted("n", "\"integer\"", 1, "c1")
            + ","
            + field.formatted("home", struct, 2, "c2")
            + "]";
    for (String mode : List.of("name", "id")) {
      // By id, the names in the file mislead.
      ParquetFixture.write(
          folder(mode + "/f.parquet"),
          "SELECT 1 AS c1, 2 AS n, {'c3': 'Oslo'} AS c2",
          "FIELD_IDS {c1: 9, n: 1, c2: {__duckdb_field_id: 2, c3: 3}}");
      new DeltaFixture(folder(mode))
          .commit(
              protocol("columnMapping"),
              metadata(schema, Map.of("delta.columnMapping.mode", mode)),
              add("f.parquet", Map.of(), ""));
    }
    assertThat(rows("*", "name", "")).containsExactly("1|{\"city\":\"Oslo\"}");
    assertThat(rows("*", "id", "")).containsExactly("2|{\"city\":\"Oslo\"}");
    assertThat(
            gateway.rows(
                "SELECT * FROM OPENROWSET(BULK 'name', DATA_SOURCE = 'lake') WITH (c varchar(9) '$.home.city', hidden int '$.c1') r"))
        .containsExactly("Oslo|NULL");
  }

  @Test
  void columnsBindByNameOnAHadoopSourceToo() throws Exception {
    ParquetFixture.write(folder("pair/f.parquet"), "SELECT 1 AS a, 2 AS b");
    new DeltaFixture(folder("pair"))
        .commit(
            protocol(),
            metadata(fields("a integer, b integer"), Map.of()),
            add("f.parquet", Map.of(), ""));
    gateway.execute(
        "CREATE EXTERNAL DATA SOURCE old WITH (TYPE = HADOOP, LOCATION = '"
            + folder("").toUri()
            + "')",
        "CREATE EXTERNAL TABLE pair (b int) WITH (LOCATION = 'pair', DATA_SOURCE = old, FILE_FORMAT = delta)");
    assertThat(gateway.rows("SELECT b FROM pair")).containsExactly("2");
  }

  @Test
  void whatCannotBeReadIsRefusedByName() throws Exception {
    new DeltaFixture(folder("future"))
        .commit(protocol("teleportation"), metadata(fields("id long"), Map.of()));
    assertThatThrownBy(() -> rows("*", "future", ""))
        .hasMessageContaining("reader feature teleportation")
        .hasFieldOrPropertyWithValue("SQLState", "0A000");

    new DeltaFixture(folder("writer"))
        .commit(
            protocol().replace("\"writerFeatures\":[]", "\"writerFeatures\":[\"teleportation\"]"),
            metadata(fields("id long"), Map.of()));
    assertThat(rows("*", "writer", "")).isEmpty();

    ParquetFixture.write(folder("variant/f.parquet"), "SELECT 1::BIGINT AS id");
    new DeltaFixture(folder("variant"))
        .commit(
            protocol("variantType"),
            metadata(fields("id long, v variant"), Map.of()),
            add("f.parquet", Map.of(), ""));
    assertThat(rows("id", "variant", "")).containsExactly("1");
    assertThatThrownBy(() -> rows("*", "variant", ""))
        .hasMessageContaining("Column v")
        .hasMessageContaining("variant");

    DeltaFixture.create(folder("torn")).commit("{\"add\":{\"path\":");
    assertThatThrownBy(() -> rows("*", "torn", ""))
        .hasMessageContaining("torn cannot be read")
        .hasFieldOrPropertyWithValue("SQLState", "HV000");
    assertThatThrownBy(() -> define("absent", "", "")).hasMessageContaining("is not a Delta table");
    define("variant", "(nope int)", "");
    assertThatThrownBy(() -> gateway.rows("SELECT * FROM variant"))
        .hasMessageContaining("no column nope. Its columns are: id, v");
  }

  @Test
  void aLogLeadsNowhereOutsideTheSource() throws Exception {
    Path outside =
        ParquetFixture.write(gateway.lake().resolve("tables2/f.parquet"), "SELECT 1::BIGINT AS id");
    Path inside = ParquetFixture.write(folder("original/f.parquet"), "SELECT 2::BIGINT AS id");
    DeltaFixture.create(folder("clone")).commit(add("file:" + inside, Map.of("part", "a"), ""));
    assertThat(rows("id", "clone", "")).containsExactly("2");

    String vector =
        ",\"deletionVector\":{\"storageType\":\"p\",\"pathOrInlineDv\":\"%s\",\"offset\":1,\"sizeInBytes\":9,\"cardinality\":1}}}";
    List<String> actions =
        List.of(
            add("../../tables2/f.parquet", Map.of(), ""),
            add("%2E%2E/%2E%2E/tables2/f.parquet", Map.of(), ""),
            add(outside.toString(), Map.of(), ""),
            add(outside.toUri().toString(), Map.of(), ""),
            add(folder("").toUri() + "../tables2/f.parquet", Map.of(), ""),
            add(inside.toString(), Map.of(), "")
                .replace("}}}", "}" + vector.formatted(outside.toUri())));
    for (int i = 0; i < actions.size(); i++) {
      String name = "escape" + i;
      DeltaFixture.create(folder(name)).commit(actions.get(i));
      assertThatThrownBy(() -> rows("id", name, ""), actions.get(i))
          .hasMessageContaining("outside the data source");
    }
  }

  @Test
  void aDeltaFolderIsNotReadAsPlainParquet() throws Exception {
    DeltaFixture table = DeltaFixture.create(folder("zone/guarded"));
    String removed = table.append("a", 1);
    table.remove(removed);
    ParquetFixture.write(folder("zone/plain/x.parquet"), "SELECT 5::BIGINT AS id");
    String query =
        "SELECT id FROM OPENROWSET(BULK 'zone/%s', DATA_SOURCE = 'lake', FORMAT = 'PARQUET') WITH (id int) r";
    for (String path :
        List.of("guarded", "guarded/*/*.parquet", "guarded/part=a", "**", "*/part=a/")) {
      assertThatThrownBy(() -> gateway.rows(query.formatted(path)), path)
          .hasMessageContaining("zone/guarded is a Delta table");
    }
    assertThat(gateway.rows(query.formatted("guarded/" + removed))).containsExactly("1");
    assertThat(gateway.rows(query.formatted("*/x.parquet"))).containsExactly("5");
  }

  private static Path folder(String name) {
    return gateway.lake().resolve("tables").resolve(name);
  }

  private static List<String> rows(String select, String table, String where) throws SQLException {
    return gateway.rows(
        "SELECT %s FROM OPENROWSET(BULK '%s', DATA_SOURCE = 'lake') r %s"
            .formatted(select, table, where));
  }

  private static List<String> past(String option) throws SQLException {
    return gateway.rows(
        "SELECT id FROM OPENROWSET(BULK 'past', DATA_SOURCE = 'lake', FORMAT = 'DELTA', "
            + option
            + ") r");
  }

  private static void define(String name, String columns, String options) throws SQLException {
    gateway.execute(
        "CREATE EXTERNAL TABLE %s %s WITH (LOCATION = '%s', DATA_SOURCE = lake, FILE_FORMAT = delta%s)"
            .formatted(name, columns, name, options));
  }
}
