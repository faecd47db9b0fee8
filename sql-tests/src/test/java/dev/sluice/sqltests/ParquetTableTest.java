package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.TestGateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** External tables over local Parquet files that differ from their declaration, or change. */
class ParquetTableTest {
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '" + gateway.lake().toUri() + "')",
        "CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET)");
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void filesOfDifferentSchemasBindByName() throws Exception {
    write(
        "mixed/year=2023/a.parquet",
        "SELECT 1::SMALLINT AS ID, 'x  ' AS code, 1.005::DECIMAL(9,3) AS price");
    write(
        "mixed/year=2024/b.parquet",
        "SELECT 'skipped' AS other, 2.5::DECIMAL(3,1) AS price, 2::BIGINT AS id");
    define("mixed", "(id int, code char(4), price decimal(6,2), year int)");

    assertThat(gateway.rows("SELECT * FROM mixed ORDER BY id"))
        .containsExactly("1|x   |1.01|2023", "2|NULL|2.50|2024");
    assertThat(gateway.rows("SELECT id FROM mixed WHERE code = 'x' AND year = 2023"))
        .containsExactly("1");
  }

  @Test
  void columnsAreInferred() throws Exception {
    write(
        "inferred/a.parquet",
        """
        SELECT 255::UTINYINT AS u8, (-128)::TINYINT AS i8, 18446744073709551615::UBIGINT AS u64,
          TIMESTAMPTZ '2024-03-10 12:00:00+02' AS utc, TIMESTAMP_NS '2024-03-10 12:00:00.123456000' AS nanos,
          TIME '10:20:30' AS t, UUID '00112233-4455-6677-8899-aabbccddeeff' AS id, {'a': [1, 2]} AS nested
        """);
    define("inferred", "");

    assertThat(
            gateway.rows(
                "SELECT u8, i8, u64, CAST(utc AS varchar(19)), CAST(nanos AS varchar(26)), CAST(t AS varchar(8)), id, nested FROM inferred"))
        .containsExactly(
            "255|-128|18446744073709551615|2024-03-10 10:00:00|2024-03-10 12:00:00.123456|10:20:30|00112233-4455-6677-8899-AABBCCDDEEFF|{\"a\":[1,2]}");
  }

  @Test
  void textIsNeverCutToItsDeclaredLength() throws Exception {
    write("long/a.parquet", "SELECT 'abcdefgh' AS s");
    define("long", "(s varchar(3))");

    assertThat(gateway.rows("SELECT LEN(s) FROM long WHERE s <> 'abc'")).containsExactly("8");
    for (String sql : List.of("SELECT s FROM long", "CREATE TABLE copy AS SELECT s FROM long")) {
      assertThatThrownBy(() -> gateway.execute(sql))
          .hasFieldOrPropertyWithValue("SQLState", "22001")
          .hasMessageContaining("'abcdefgh' is too long for column 's'");
    }
  }

  @Test
  void aFileNameIsNoPattern() throws Exception {
    write("odd/a[1]'s*.parquet", "SELECT 1 AS n");
    write("odd/a1's too.parquet", "SELECT 2 AS n");
    define("odd", "(n int)");

    assertThat(gateway.rows("SELECT n FROM odd ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void aFileRewrittenWithTheSameSizeAndTimeIsReadAnew() throws Exception {
    Path file = write("same/a.parquet", "SELECT 1 AS n");
    define("same", "(n int)");
    assertThat(gateway.rows("SELECT n FROM same")).containsExactly("1");
    FileTime modified = Files.getLastModifiedTime(file);
    Files.write(file, Files.readAllBytes(write("elsewhere/a.parquet", "SELECT 2 AS n")));
    Files.setLastModifiedTime(file, modified);

    assertThat(gateway.rows("SELECT n FROM same")).containsExactly("2");
  }

  @Test
  void aFileReplacedDuringAQueryFailsIt() throws Exception {
    write("moving/a.parquet", "SELECT range AS n FROM range(8000000)");
    write("moving/b.parquet", "SELECT 1::BIGINT AS n");
    define("moving", "(n bigint)");
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT n FROM moving")) {
      assertThat(result.next()).isTrue();
      write("moving/b.parquet", "SELECT 2::BIGINT AS n");

      assertThatThrownBy(
              () -> {
                while (result.next()) {
                  result.getLong(1);
                }
              })
          .hasFieldOrPropertyWithValue("SQLState", "HV021")
          .hasMessageContaining("b.parquet");
    }
  }

  private static Path write(String name, String query) throws Exception {
    return ParquetFixture.write(gateway.lake().resolve(name), query);
  }

  private static void define(String name, String columns) throws SQLException {
    gateway.execute(
        "CREATE EXTERNAL TABLE %s %s WITH (LOCATION = '%s/', DATA_SOURCE = lake, FILE_FORMAT = pq)"
            .formatted(name, columns, name));
  }
}
