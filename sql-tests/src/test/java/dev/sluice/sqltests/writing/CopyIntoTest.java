package dev.sluice.sqltests.writing;

import static dev.sluice.sqltests.writing.Lakes.export;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** COPY INTO. */
@ExtendWith(SharedLakes.class)
class CopyIntoTest {
  private final Lakes lakes;

  CopyIntoTest(Lakes lakes) {
    this.lakes = lakes;
  }

  @Test
  void loadsFoldersWildcardsAndSeveralUrls() throws Exception {
    lakes.write("in/a/1.csv", "1,\"x, \"\"y\"\"\nz\"\r\n");
    lakes.write("in/a/deep/2.csv", "2,\n");
    lakes.write("in/a/_hidden.csv", "3,h\n");
    lakes.write("in/b/4.csv", "4,d\n");
    lakes.write("in/b/5.txt", "5,e\n");
    lakes.run("CREATE TABLE several (id int, v varchar(20))");
    assertThat(
            lakes.update(
                "COPY INTO several FROM '%s', '%s', '%s'"
                    .formatted(
                        lakes.url("in/a"), lakes.url("in/b/*.csv"), lakes.url("in/a/_hidden.csv"))))
        .isEqualTo(4);
    assertThat(lakes.rows("SELECT * FROM several ORDER BY id"))
        .containsExactly("1|x, \"y\"\nz", "2|NULL", "3|h", "4|d");
    lakes.write("in/b/more/6.csv", "6,f\n");
    assertThat(lakes.update("COPY INTO several FROM '%s'".formatted(lakes.url("in/b/*.csv"))))
        .isEqualTo(2);
  }

  @Test
  void followsTheColumnListAndTextOptions() throws Exception {
    String url = lakes.write("listed.csv", "title\n'a;b';skip;31/01/2024;\n;skip;01/02/2024;5\n");
    lakes.run(
        "CREATE TABLE listed (id int IDENTITY(10, 5), day date, name varchar(9) NOT NULL, n int, origin char(4) DEFAULT 'file')",
        "COPY INTO listed (day 3, name DEFAULT 'none' 1, n DEFAULT -1 4) FROM '"
            + url
            + "' WITH (FILE_TYPE = 'CSV', FIRSTROW = 2, FIELDTERMINATOR = ';', FIELDQUOTE = '''', ROWTERMINATOR = '0x0A', DATEFORMAT = 'dmy', ENCODING = 'UTF8') OPTION (LABEL = 'x')");
    assertThat(lakes.rows("SELECT * FROM listed ORDER BY id"))
        .containsExactly("10|2024-01-31|a;b|-1|file", "15|2024-02-01|none|5|file");
  }

  @Test
  void identityValuesNeedIdentityInsert() throws Exception {
    String from = " FROM '" + lakes.write("ids.csv", "70,a\n") + "'";
    lakes.run("CREATE TABLE ids (id int IDENTITY, v char(2))");
    lakes.assertFails("COPY INTO ids" + from, "Expected 1 field");
    lakes.assertFails("COPY INTO ids (id, v)" + from, "IDENTITY_INSERT");
    lakes.run(
        "COPY INTO ids" + from + " WITH (IDENTITY_INSERT = 'ON')", "COPY INTO ids (v 2)" + from);
    assertThat(lakes.rows("SELECT * FROM ids ORDER BY id")).containsExactly("70|a ", "71|a ");
  }

  @Test
  void loadsAllOrNothing() throws Exception {
    String good =
        IntStream.range(0, 5000).mapToObj(id -> id + ",ok\n").collect(Collectors.joining());
    lakes.run("CREATE TABLE whole (id int PRIMARY KEY, v varchar(3) NOT NULL CHECK (v <> 'no'))");
    Map.of(
            "x,ok",
            "MAXERRORS",
            "5000,",
            "NOT NULL",
            "7,ok",
            "uplicate",
            "5000,no",
            "CHECK",
            "5000,long",
            "too long",
            "5000,a,b",
            "Expected 2 fields")
        .forEach(
            (bad, problem) ->
                lakes.azurite.upload(
                    Lakes.CONTAINER, "whole/" + problem.replace(' ', '-'), good + bad));
    for (String blob : lakes.blobs("whole")) {
      lakes.assertFails(
          "COPY INTO whole FROM '%s/%s?%s'"
              .formatted(Lakes.BLOBS, blob, lakes.azurite.sas(Lakes.CONTAINER)),
          blob.substring("whole/".length()).replace('-', ' '));
    }
    assertThat(lakes.rows("SELECT COUNT(*) FROM whole")).containsExactly("0");
    String copy = "COPY INTO whole FROM '" + lakes.write("whole.csv", good) + "'";
    lakes.run("BEGIN TRANSACTION", copy);
    assertThat(lakes.rows("SELECT COUNT(*) FROM whole")).containsExactly("5000");
    assertThat(lakes.gateway.rows("SELECT COUNT(*) FROM whole")).containsExactly("0");
    lakes.run("ROLLBACK");
    assertThat(lakes.update(copy)).isEqualTo(5000);
  }

  @Test
  void parquetLoadsByNameOrByPositionAndMakesItsTable() throws Exception {
    lakes.run(
        export("source_pq", "disk", "pq, PARTITION_BY = (k)", "SELECT 1 AS a, '2' AS b, 3 AS k"));
    String from = " FROM '" + lakes.url("source_pq") + "' WITH (FILE_TYPE = 'PARQUET'";
    lakes.run(
        "COPY INTO made" + from + ", AUTO_CREATE_TABLE = 'ON')",
        "COPY INTO made" + from + ", AUTO_CREATE_TABLE = 'ON')",
        "CREATE TABLE by_name (K int, B int, A int)",
        "COPY INTO by_name" + from + ")",
        "COPY INTO by_name (a 2, b 1)"
            + from.replace("FILE_TYPE = 'PARQUET'", "FILE_FORMAT = pq")
            + ")",
        "CREATE TABLE by_place (x int, y int)",
        "COPY INTO by_place" + from + ")",
        "CREATE TABLE crossed (x int, a int)",
        "CREATE TABLE narrow (x int)");
    assertThat(lakes.rows("SELECT a, b, k FROM made")).containsExactly("1|2|3", "1|2|3");
    assertThat(lakes.rows("SELECT * FROM by_name ORDER BY a")).containsExactly("3|2|1", "NULL|1|2");
    assertThat(lakes.rows("SELECT * FROM by_place")).containsExactly("1|2");
    lakes.assertFails("COPY INTO crossed" + from + ")", "by position b would go to a");
    lakes.assertFails("COPY INTO narrow" + from + ")", "do not line up");
    lakes.assertFails("COPY INTO missing" + from + ")", "missing");
  }

  @Test
  void anInlineSecretShowsNowhere() throws Exception {
    lakes.azurite.upload(Lakes.CONTAINER, "secret/a.csv", "1\n");
    String wrong = "c2VjcmV0LXRoYXQtaXMtd3Jvbmc=";
    String copy =
        "COPY INTO guarded FROM '"
            + Lakes.BLOBS
            + "/secret/' WITH (CREDENTIAL = (IDENTITY = 'Storage Account Key', SECRET = '%s')%s)";
    lakes.run("CREATE TABLE guarded (id int)");
    assertThat(lakes.update(copy.formatted(lakes.azurite.key(), ""))).isEqualTo(1);
    for (String rest :
        List.of(
            "", ", NO_SUCH = 1", " oops", ", ERRORFILE_CREDENTIAL = (SECRET = '" + wrong + "')")) {
      assertThatThrownBy(() -> lakes.run(copy.formatted(wrong, rest)))
          .isInstanceOf(SQLException.class)
          .hasMessageNotContaining(wrong);
    }
    assertThat(String.join("\n", lakes.rows("SELECT command FROM sys.dm_pdw_exec_requests")))
        .contains("COPY INTO guarded")
        .doesNotContain(wrong, lakes.azurite.key());
  }

  @Test
  void mistakesAreNamed() throws Exception {
    String copy = "COPY INTO mistaken FROM '" + lakes.write("mistaken.csv", "1\n") + "'";
    lakes.run("CREATE TABLE mistaken (id int)");
    lakes.assertFails(copy + " WITH (FILE_TYPE = 'ORC')", "ORC is not supported");
    lakes.assertFails(copy + " WITH (AUTO_CREATE_TABLE = 'ON')", "needs FILE_TYPE = 'PARQUET'");
    lakes.assertFails(copy + " WITH (FILE_FORMAT = csv, FIRSTROW = 2)", "Keep one or the other");
    lakes.assertFails(copy + ", '" + Lakes.BLOBS + "/a'", "share a container");
    lakes.assertFails(copy.replace(" FROM", " (id 0) FROM"), "from 1 to");
    lakes.assertFails(copy.replace(" FROM", " (id 2) FROM"), "column id");
  }
}
