package dev.sluice.sqltests.cluster;

import static dev.sluice.sqltests.cluster.ClusterGateway.FORCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.sqltests.cluster.ClusterGateway.Run;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Sql;
import dev.sluice.testing.Trino;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cluster reads the same rows from a table's files as the gateway does, or is not asked. */
class ClusterFilesTest extends WithCluster {
  @Test
  void partitionValuesAreTheGatewaysAndPrunedFoldersAreNotNamed() throws Exception {
    lake.write("sales/Year=2023/city=Z%C3%BCrich/a.parquet", "SELECT 1 AS n");
    lake.write("sales/Year=2024/city=Oslo/a.parquet", "SELECT 2 AS n");
    lake.write("sales/Year=02024/city=it's/b c.parquet", "SELECT 4 AS n");
    lake.write("sales/Year=__HIVE_DEFAULT_PARTITION__/city=Oslo/a.parquet", "SELECT 8 AS n");
    lake.declare("sales (n int, year smallint, city nvarchar(20))", "sales/");

    assertThat(
            lake.inCluster("SELECT year, city, SUM(n) FROM sales GROUP BY year, city ORDER BY 3"))
        .containsExactly("2023|Zürich|1", "2024|Oslo|2", "2024|it's|4", "NULL|Oslo|8");
    String inOslo = "SELECT SUM(n) FROM sales WHERE city = 'Oslo'";
    assertThat(lake.inCluster(inOslo)).containsExactly("10");
    assertThat(lake.explain(inOslo, FORCE)).contains("\"city\" IN ('Oslo')").doesNotContain("2023");
    assertThat(
            lake.inCluster(
                "SELECT s.filename(), COUNT(*) FROM sales s GROUP BY s.filename() ORDER BY 1"))
        .containsExactly("a.parquet|3", "b c.parquet|1");
  }

  @Test
  void foldersThatComeAndGoAreFollowed() throws Exception {
    Path first = lake.write("days/day=1/a.parquet", "SELECT 1 AS n");
    lake.write("days/day=__HIVE_DEFAULT_PARTITION__/a.parquet", "SELECT 2 AS n");
    lake.declare("days (n int, day int)", "days/");
    String total = "SELECT SUM(n), MAX(day) FROM days";
    assertThat(lake.inCluster(total)).containsExactly("3|1");
    lake.write("days/day=3/a.parquet", "SELECT 4 AS n");
    assertThat(lake.inCluster(total)).containsExactly("7|3");
    Files.delete(first);
    Files.delete(first.getParent());
    assertThat(lake.inCluster(total)).containsExactly("6|3");
    lake.write("days/day=3/a.parquet", "SELECT 8 AS n");
    assertThat(lake.inCluster(total)).containsExactly("10|3");
  }

  @Test
  void onlyTheFilesOfTheLocationAreRead() throws Exception {
    lake.write("mixed 100% é/a1.parquet", "SELECT 1 AS n");
    lake.write("mixed 100% é/a2.parquet", "SELECT 2 AS n");
    Path other = lake.write("mixed 100% é/b.parquet", "SELECT 4 AS n");
    Files.writeString(other.resolveSibling("notes.txt"), "not Parquet");
    lake.declare("two", "mixed 100% é/a*.parquet");
    lake.declare("one", "mixed 100% é/b.parquet");
    assertThat(lake.inCluster("SELECT SUM(s.n), COUNT(*) FROM two s JOIN one ON s.n < one.n"))
        .containsExactly("3|2");
  }

  @Test
  void moreFilesThanCanBeSpelledOut() throws Exception {
    Path first = lake.write("many/0.parquet", "SELECT 1 AS n");
    for (int i = 1; i <= 1100; i++) {
      Files.copy(first, first.resolveSibling(i + ".parquet"));
    }
    lake.write("many/left-out.other", "SELECT 5000 AS n");
    lake.declare("many", "many/*.parquet");
    assertThat(lake.inCluster("SELECT SUM(n) FROM many")).containsExactly("1101");
  }

  @Test
  void subfoldersNeedACatalogThatRecurses() throws Exception {
    lake.write("tree/a.parquet", "SELECT 1 AS n");
    lake.write("tree/2024/01/b.parquet", "SELECT 2 AS n");
    lake.declare("tree", "tree/**");
    String total = "SELECT SUM(n) FROM tree";
    assertThatThrownBy(() -> lake.run(total, FORCE))
        .hasMessageContainingAll("b.parquet", "hive.recursive-directories=true");
    lake.setOnSource("RESOURCE_MANAGER_LOCATION", trino.location(Trino.DEEP_LAKE));
    assertThat(lake.inCluster(total)).containsExactly("3");
  }

  @Test
  void columnsBindAsTheyDoHere() throws Exception {
    lake.write("grown/old.parquet", "SELECT 1 AS \"Id\", 'a' AS \"full name\"");
    lake.write("grown/new.parquet", "SELECT 7 AS added, 'b' AS \"Full Name\", 2 AS id");
    lake.declare("grown (ID bigint, [full name] char(3), added tinyint)", "grown/");
    assertThat(lake.inCluster("SELECT id, added FROM grown WHERE [full name] <> 'c' ORDER BY id"))
        .containsExactly("1|NULL", "2|7");

    lake.gateway.execute(
        "CREATE EXTERNAL DATA SOURCE old WITH (TYPE = HADOOP, LOCATION = %s, RESOURCE_MANAGER_LOCATION = %s)"
            .formatted(
                Sql.literal(lake.gateway.lake().toUri()), Sql.literal(trino.location(Trino.LAKE))),
        """
        CREATE EXTERNAL TABLE by_place (id int, name varchar(9), added int)
        WITH (LOCATION = 'grown/new.parquet', DATA_SOURCE = old, FILE_FORMAT = parquet)
        """);
    assertThat(
            lake.inCluster(
                "SELECT p.id, p.added, g.id FROM by_place p JOIN grown g ON p.id = g.added"))
        .containsExactly("7|2|2");
  }

  @Test
  void timestampsOfEveryUnitAndFloatsKeepTheirValues() throws Exception {
    lake.write(
        "kinds/a.parquet",
        """
        SELECT n, TIMESTAMPTZ '1969-12-31 23:59:59.999999+00' + INTERVAL (n) YEAR AS instant,
               TIMESTAMP_MS '2024-03-10 02:30:00.123' AS millis, make_timestamp_ns(n * 1500 - 1500) AS nanos,
               (0.1 * n)::real AS r, CASE n WHEN 0 THEN -0.0::double ELSE 0 END AS zero, n = 1 AS flag
        FROM range(3) r(n)""");
    lake.declare("kinds", "kinds/");
    assertThat(
            lake.inCluster("SELECT n, instant, millis, nanos, r, flag FROM kinds ORDER BY n")
                .get(0))
        .contains("1969-12-31 23:59:59.999999", "2024-03-10 02:30:00.123", "23:59:59.999998");
    assertThat(
            lake.inCluster(
                "SELECT COUNT(DISTINCT zero), SUM(r), AVG(r * 2e0), MAX(YEAR(instant)) FROM kinds WHERE r < 1"))
        .singleElement()
        .asString()
        .startsWith("1|0.3");
  }

  /** Each query, over the column v, would give another answer or an error in Trino. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "4294967295::uinteger | SELECT MAX(v) FROM odd | 4294967295 | unsigned",
        "[1, 2] | SELECT v FROM odd | [1,2] | list, map or struct",
        "'NaN'::double | SELECT COUNT(*) FROM odd WHERE v > 5 | 1 | could not compute",
        "'Ⱟ' | SELECT COUNT(*) FROM odd WHERE v COLLATE Latin1_General_CI_AS = N'ⱟ' | 1 | could not compute",
        "1e30::decimal(38,0) | SELECT COUNT(*) FROM odd WHERE v / 7 > 1 | 1 | could not compute"
      })
  void whatTrinoWouldReadOrComputeOtherwiseRunsHere(
      String value, String query, String answer, String warning) throws Exception {
    lake.write("odd/a.parquet", "SELECT " + value + " AS v");
    lake.declare("odd", "odd/");
    Run run = lake.run(query, FORCE);
    assertThat(run.rows()).containsExactly(answer);
    assertThat(run.engine()).isEqualTo("local");
    assertThat(run.warnings()).singleElement().asString().contains(warning);
  }

  @Test
  void aColumnThatStaysHereKeepsBackOnlyTheQueriesThatNeedIt() throws Exception {
    Path sample;
    try (Stream<Path> files = Files.walk(Prerequisites.corpus("parquet"))) {
      sample =
          files.filter(file -> file.endsWith("alltypes_plain.parquet")).findAny().orElseThrow();
    }
    Files.copy(sample, lake.gateway.lake().resolve("impala.parquet"));
    lake.declare("impala", "impala.parquet");
    assertThat(lake.inCluster("SELECT SUM(id) FROM impala")).containsExactly("28");
    assertThat(lake.explain("SELECT MAX(timestamp_col) FROM impala", FORCE))
        .contains("column timestamp_col is a Parquet INT96")
        .doesNotContain("SQL:");
  }

  @Test
  void textFilesAreReadHereAndJoinedToWhatTheClusterGives() throws Exception {
    lake.declareNumbers(10_000);
    Files.writeString(lake.gateway.lake().resolve("names.csv"), "1,one\nx,bad\n2,two\n");
    lake.gateway.execute(
        "CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','))",
        """
        CREATE EXTERNAL TABLE names (k int, name varchar(9))
        WITH (LOCATION = 'names.csv', DATA_SOURCE = lake, FILE_FORMAT = csv, REJECT_VALUE = 1)
        """);
    Run run =
        lake.run(
            "SELECT name, COUNT(*) FROM numbers n JOIN names ON n.k = names.k GROUP BY name ORDER BY 1",
            FORCE);
    assertThat(run.rows()).containsExactly("one|1000", "two|1000");
    assertThat(run.engine()).isEqualTo("trino");
    assertThat(run.sourceRows()).isEqualTo(2);
    assertThat(run.warnings()).singleElement().asString().contains("reject");
  }
}
