package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these statements, {@code {'path', options}} stands for an OPENROWSET on the lake. */
class OpenRowsetTest {
  private static final String SALES = "{'sales/year=*/*.parquet', FORMAT = 'PARQUET'}";

  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '" + gateway.lake().toUri() + "')",
        "CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET)",
        "CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ',', HEADER_ROW = TRUE))",
        "CREATE EXTERNAL FILE FORMAT json WITH (FORMAT_TYPE = JSON)");
    ParquetFixture.write(
        gateway.lake().resolve("sales/year=2023/a.parquet"),
        "FROM (VALUES (1, 'x'), (2, 'Y')) t(id, code)");
    ParquetFixture.write(
        gateway.lake().resolve("sales/year=2024/b.parquet"), "SELECT 3 AS id, 'y' AS code");
    ParquetFixture.write(
        gateway.lake().resolve("nested.parquet"),
        "SELECT {'city': 'Oslo', 'tags': [4, 5]} AS home");
    write("fruit.csv", "id,name,price\n1,apple,0.50\n2,Pear,1.25\n");
    write("german.csv", "nr;ort\n007;Köln\n8;Bonn\n");
    write("bare/day=1/a.txt", "1,a,9\n");
    write("events.jsonl", "{\"id\":1,\"who\":{\"name\":\"Ann\"}}\n{\"id\":2}\n");
    write("mixed/a.csv", "1\n");
    write("mixed/b.json", "{}\n");
    write("old.orc", "ORC");
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM $sales r => 1|x 2|Y 3|y
          SELECT * FROM {'sales'} AS r => 1|x|2023 2|Y|2023 3|y|2024
          SELECT *, year + 1 FROM $sales r WHERE r.YEAR = 2024 => 3|y|2025
          SELECT *, year FROM {'sales'} WITH (ID bigint) r WHERE id > 2 => 3|2024
          SELECT * FROM {'sales'} WITH (year char(4), id int 7) r (y, n) WHERE n = 1 => 2023|1
          SELECT id FROM {('sales/year=2024/b.parquet', 'sales/year=2024', 'sales/*3/')} r => 1 2 3
          SELECT id FROM {'sales'} WITH (id int, code varchar(1) COLLATE Latin1_General_CI_AS) r WHERE code = 'y' => 2 3
          SELECT * FROM {'nested.parquet'} WITH (c varchar(9) 'strict $.home.city', t int '$.home.tags[1]', n int '$.no') r => Oslo|5|NULL
          SELECT * FROM {'fruit.csv'} r => 1|apple|0.50 2|Pear|1.25
          SELECT nr, ort FROM {'german.csv'} r => 007|Köln 8|Bonn
          SELECT * FROM {'fruit.csv'} WITH (name varchar(9)) r => apple Pear
          SELECT C2 FROM {'fruit.csv', FORMAT = 'CSV', FIRSTROW = 2} r => apple Pear
          SELECT * FROM {'fruit.csv', FORMAT = 'csv', FIRSTROW = 3} WITH (p float 3, id int 1) r => 1.25|2
          SELECT * FROM {'fruit.csv', FORMAT = 'CSV', PARSER_VERSION = '2.0', HEADER_ROW = TRUE} WITH (what varchar(9) '$.name', id int) r => apple|1 Pear|2
          SELECT * FROM {'fruit.csv', FORMAT = 'CSV', MAXERRORS = 1} WITH (id int) r => 1 2
          SELECT * FROM {'bare', FORMAT = 'CSV'} WITH (n int 3, s char(1), day int) r => 9|a|1
          SELECT id, JSON_VALUE(who, '$.name') FROM {'events.jsonl'} r => 1|Ann 2|NULL
          SELECT * FROM {'events.jsonl', FORMAT = 'JSON'} WITH (name varchar(9) '$.who.name') r => Ann NULL
          SELECT *, r.filename(), r.filepath(), r.filepath(1), R.FILEPATH(2) FROM $sales r WHERE id = 3 => 3|y|b.parquet|sales/year=2024/b.parquet|2024|b
          SELECT r.filepath(1), COUNT(*) FROM $sales r GROUP BY r.filepath(1) ORDER BY r.filepath(1) => 2023|2 2024|1
          SELECT DISTINCT filename() FROM {'fruit.csv'} => fruit.csv
          SELECT a.id, b.filename() FROM $sales a LEFT JOIN $sales b ON b.id = a.id + 1 AND a.filepath(1) <> b.filepath(1) => 1|NULL 2|b.parquet 3|NULL
          WITH c AS (SELECT id, r.filepath(1) y FROM $sales r) SELECT a.id FROM c a, c b WHERE a.y > b.y AND b.id = 1 => 3
          SELECT f.name, s.* FROM {'fruit.csv'} f CROSS APPLY (SELECT s.filename() n, f.filename() m FROM $sales s WHERE s.id = f.id + 1) s => apple|a.parquet|fruit.csv Pear|b.parquet|fruit.csv
          SELECT COUNT(*) FROM (VALUES (1), (2)) v(n) OUTER APPLY $sales r => 6
          SELECT id FROM $sales r WHERE EXISTS (SELECT 1 FROM {'fruit.csv'} f WHERE f.id + 2023 = year) => 3
          SELECT * FROM $sales r JOIN (VALUES (1)) v(n) ON r.filepath(1) = 2023 PIVOT (SUM(id) FOR code IN (x, Y)) p => 1|1|2
          """)
  void queriesGiveTheirRows(String query, String rows) throws SQLException {
    assertThat(rows(query)).containsExactlyInAnyOrder(rows.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM {'sales', FORMAT = 'ORC'} r => ORC is not supported
          SELECT * FROM {'old.orc'} r => ORC is not supported
          SELECT * FROM {'mixed'} r => several kinds
          SELECT * FROM {'nowhere.csv'} r => does not exist
          SELECT * FROM {'../x.csv'} r => must not contain '..'
          SELECT * FROM {'file:///x.csv'} r => not a URL
          SELECT * FROM OPENROWSET(BULK 'sales', DATA_SOURCE = 'other') r => names no external data source
          SELECT * FROM OPENROWSET(BULK 'sales.csv') r => --allow-dir
          SELECT * FROM {'fruit.csv', SINGLE_CLOB} r => SINGLE_CLOB is not supported
          SELECT * FROM {'fruit.csv', COLOUR = 'red'} r => COLOUR is not an option
          SELECT * FROM {'sales', FIRSTROW = 2} r => FIRSTROW is for text files
          SELECT * FROM {'sales', VERSION_AS_OF = 2} r => for Delta tables only
          SELECT * FROM {'sales/*', FORMAT = 'DELTA'} r => without wildcards
          SELECT * FROM {'fruit.csv'} WITH (a int 0) r => ordinal must be
          SELECT * FROM {'fruit.csv'} WITH (a int, A int) r => two columns named A
          SELECT * FROM {'fruit.csv', FORMAT = 'CSV'} WITH (a int '$.a') r => can only name a heading
          SELECT * FROM {'nested.parquet'} WITH (a int 'strict $.no') r => nothing at the path
          SELECT * FROM {'nested.parquet'} WITH (a varchar(2) '$.home.city') r => column 'a'
          SELECT * FROM $sales r (a) => has 2 columns, but 1 names
          SELECT month FROM $sales r => Invalid column name 'month'. The columns are: id, code.
          SELECT year FROM $sales a, $sales b => ambiguous
          SELECT r.filepath(3) FROM $sales r => the path has 2
          SELECT r.filepath(id) FROM $sales r => the number of a wildcard
          SELECT r.filename(), COUNT(*) FROM $sales r => 'filename()' is neither in GROUP BY
          SELECT d.filename() FROM (SELECT * FROM $sales r) d => needs an OPENROWSET
          DELETE r FROM $sales r => Changing the rows of an OPENROWSET
          """)
  void mistakesAreNamed(String statement, String message) {
    assertThatThrownBy(() -> gateway.execute(expand(statement))).hasMessageContaining(message);
  }

  @Test
  void aFullPathNeedsNoDataSource() throws SQLException {
    Path file = gateway.lake().resolve("fruit.csv");
    for (Object path : List.of(file, file.toUri(), Path.of("").toAbsolutePath().relativize(file))) {
      assertThat(
              gateway.rows(
                  "SELECT r.filepath() FROM OPENROWSET(BULK "
                      + Sql.literal(path)
                      + ") r WHERE id = 1"))
          .containsExactly("file://" + file);
    }
  }

  @Test
  void itStandsWhereverATableMay() throws SQLException {
    gateway.execute(
        expand("CREATE VIEW v AS SELECT *, r.filepath(1) AS y FROM $sales r"),
        expand("CREATE PROCEDURE p @y int AS SELECT id FROM $sales r WHERE r.filepath(1) = @y"),
        expand("SELECT id, r.filename() AS f INTO kept FROM $sales r WHERE id = 1"),
        expand("INSERT kept SELECT id, r.filepath(1) FROM $sales r WHERE id = 2"),
        expand(
            "UPDATE k SET f = r.filepath(2) FROM kept k JOIN $sales r ON r.id = k.id WHERE k.id = 1"),
        expand(
            "MERGE kept k USING $sales r ON k.id = r.id WHEN NOT MATCHED THEN INSERT VALUES (r.id, r.filename());"));
    assertThat(rows("SELECT * FROM v WHERE y = '2024'")).containsExactly("3|y|2024");
    assertThat(rows("EXEC p 2024")).containsExactly("3");
    assertThat(rows("SELECT * FROM kept ORDER BY id"))
        .containsExactly("1|a", "2|2023", "3|b.parquet");
    String query = expand("SELECT id, r.filename() AS f FROM $sales r WHERE year = ");
    assertThat(gateway.rows("EXEC sp_describe_first_result_set " + Sql.literal(query + 1)))
        .satisfiesExactly(
            id -> assertThat(id).contains("|id|", "|int|"),
            file -> assertThat(file).contains("|nvarchar(1024)|"));
    assertThat(gateway.rows("EXPLAIN " + query + 1).toString())
        .contains("Read OPENROWSET (data source lake, location sales/year=*/*.parquet");
    try (Connection connection = gateway.connect();
        PreparedStatement statement = connection.prepareStatement(query + "?")) {
      assertThat(statement.getMetaData().getColumnTypeName(1)).isEqualTo("int");
      assertThat(statement.getParameterMetaData().getParameterTypeName(1)).isEqualTo("int");
      statement.setInt(1, 2024);
      assertThat(Sql.rows(statement.executeQuery())).containsExactly("3|b.parquet");
    }
  }

  @Test
  void externalTablesGetTheSame() throws SQLException {
    String create =
        "CREATE EXTERNAL TABLE %s WITH (LOCATION = '%s', DATA_SOURCE = lake, FILE_FORMAT = %s)";
    gateway.execute(
        create.formatted("sales", "sales/year=*/", "pq"),
        create.formatted("fruit", "fruit.csv", "csv"),
        create.formatted("events", "events.jsonl", "json"));
    assertThat(
            rows("SELECT *, year, dbo.sales.filepath(1), sales.filename() FROM sales WHERE id = 3"))
        .containsExactly("3|y|2024|2024|b.parquet");
    assertThat(rows("SELECT name, price * 2, f.filepath() FROM fruit f WHERE id = 2"))
        .containsExactly("Pear|2.50|fruit.csv");
    assertThat(rows("SELECT SUM(id) FROM events")).containsExactly("3");
  }

  @Test
  void aColumnThatWasInferredRoundsNoLaterValue() throws Exception {
    write("prices/a.csv", "price,day\n1.5,31.01.2024\n");
    gateway.execute(
        "CREATE EXTERNAL TABLE prices WITH (LOCATION = 'prices', DATA_SOURCE = lake, FILE_FORMAT = csv)");
    assertThat(rows("SELECT day FROM prices")).containsExactly("31.01.2024");
    write("prices/b.csv", "price,day\n1.2345678901234,\n");
    assertThatThrownBy(() -> rows("SELECT price FROM prices"))
        .hasMessageContaining("1.2345678901234");
  }

  /** Each statement is refused before any host is contacted. */
  @Test
  void aSignatureInAUrlIsShownNowhere() throws SQLException {
    String url = "'https://acct.blob.core.windows.net/raw/a.csv?sv=1&sig=hush9'";
    for (String statement :
        List.of(
            "CREATE VIEW signed AS SELECT * FROM OPENROWSET(BULK $, FORMAT = 'ORC') r",
            "SELECT * FROM OPENROWSET(BULK $, FORMAT = 'ORC') r",
            "SELECT * FROM OPENROWSET(BULK $, DATA_SOURCE = 'lake') r",
            "SELECT * FROM OPENROWSET(BULK 'a.csv?sig=hush9', DATA_SOURCE = 'lake') r",
            "SELECT * FROM OPENROWSET(BULK 'a.csv', DATA_SOURCE = $) r",
            "SELECT * FROM OPENROWSET(BULK $ $) r")) {
      assertThatThrownBy(() -> gateway.execute(statement.replace("$", url)))
          .hasMessageNotContaining("hush9")
          .hasMessageContaining(
              statement.startsWith("CREATE") ? "A view cannot hold a SAS token" : "");
    }
    assertThat(gateway.rows("SELECT command FROM sys.dm_pdw_exec_requests").toString())
        .contains("raw/a.csv?***")
        .doesNotContain("hush9");
  }

  private static List<String> rows(String query) throws SQLException {
    return gateway.rows(expand(query));
  }

  private static String expand(String statement) {
    return statement
        .replace("$sales", SALES)
        .replace("{", "OPENROWSET(BULK ")
        .replace("}", ", DATA_SOURCE = 'lake')");
  }

  private static void write(String name, String text) throws IOException {
    Path file = gateway.lake().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
