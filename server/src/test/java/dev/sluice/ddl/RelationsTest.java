package dev.sluice.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationsTest extends DefinitionFixture {
  @Test
  void textColumnsKeepTheCollationTheirDatabaseHadWhenTheyWereMade() {
    run("CREATE DATABASE old COLLATE SQL_Latin1_General_CP1_CI_AS (EDITION = 'datawarehouse')");
    run(
        "CREATE TABLE old..t (a varchar(5), b nchar(2) COLLATE Latin1_General_BIN, c int NOT NULL)");
    use("old");
    run("ALTER DATABASE CURRENT COLLATE Latin1_General_100_BIN2_UTF8");
    run("ALTER DATABASE old MODIFY (SERVICE_OBJECTIVE = 'DW100c', MAXSIZE = 250 GB)");
    run("CREATE TABLE u (a varchar(5))");

    assertThat(the(LocalTable.class, "t").columns())
        .extracting(column -> column.type().collation(), Column::nullable)
        .containsExactly(
            tuple(Collation.CASE_BLIND, true),
            tuple(new Collation("Latin1_General_BIN"), true),
            tuple(null, false));
    assertThat(the(LocalTable.class, "u").columns().get(0).type().collation())
        .isEqualTo(Collation.EXACT);
    assertThat(the(Database.class, "old").options())
        .isEqualTo(
            Map.of("EDITION", "datawarehouse", "SERVICE_OBJECTIVE", "DW100c", "MAXSIZE", "250 GB"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DISTRIBUTION = replicate | DISTRIBUTION | replicate
          DISTRIBUTION = HASH([a]], b], /* c, d */ ID) | DISTRIBUTION | HASH([a]], b], /* c, d */ ID)
          HEAP | HEAP | ``
          CLUSTERED COLUMNSTORE INDEX | CLUSTERED COLUMNSTORE INDEX | ``
          CLUSTERED COLUMNSTORE INDEX ORDER (id) | CLUSTERED COLUMNSTORE INDEX ORDER | (id)
          CLUSTERED INDEX (id DESC, "a], b") | CLUSTERED INDEX | (id DESC, "a], b")
          PARTITION (id RANGE FOR VALUES (1, 2)) | PARTITION | (id RANGE FOR VALUES (1, 2))
          """)
  void layoutOptionsAreRecorded(String option, String name, String value) {
    run("CREATE TABLE t (id int, [a]], b] int) WITH (" + option + ")");
    assertThat(the(LocalTable.class, "t").options()).isEqualTo(Map.of(name, value));
  }

  @Test
  void aTableHasAtMost1024Columns() {
    String columns =
        IntStream.range(0, 1024).mapToObj(i -> "c" + i + " int").collect(Collectors.joining(","));
    run("CREATE TABLE t (" + columns + ")");
    assertFails("CREATE TABLE u (" + columns + ", ^z int)", ErrorCode.LIMIT_EXCEEDED, "1024");
  }

  @Test
  void columnsFromAQueryNeedNames() {
    selected = List.of(new Column("a", DataType.INT, true), new Column("", DataType.INT, true));
    ObjectName name = new ObjectName(null, null, "t", new Position(3, 4));
    assertThatThrownBy(() -> LocalTables.defineTable(this, name, selected, List.of()))
        .hasMessage("Column 2 has no name. Give it one. (line 3, column 4)");
    assertFails("CREATE VIEW ^v AS SELECT a, 1 FROM t", ErrorCode.INVALID_QUERY, "Column 2");

    run("CREATE VIEW v (x, y) AS SELECT a, 1 FROM t");
    assertThat(the(View.class, "v").columns()).extracting(Column::name).containsExactly("x", "y");
    assertThat(the(View.class, "v").queryColumns()).containsExactly("a", "");
  }

  @Test
  void anAlteredViewKeepsItsId() {
    run("CREATE OR ALTER VIEW v AS SELECT 1 AS a");
    int id = the(View.class, "v").id();
    run("CREATE OR ALTER VIEW V AS SELECT 2 AS a");
    run("ALTER VIEW dbo.v AS SELECT 3 AS a");
    assertThat(the(View.class, "v"))
        .extracting(View::id, View::query)
        .containsExactly(id, "SELECT 3 AS a");
  }

  @Test
  void dropIfExistsPassesOverWhatIsMissing() {
    run("CREATE TABLE t (a int); DROP TABLE IF EXISTS nothing, nowhere.t, t");
    assertThat(edit().current().all(Relation.class)).isEmpty();
  }

  @Test
  void aDroppedDatabaseTakesItsContents() throws IOException {
    Files.writeString(files.resolve("a.csv"), "1\n");
    List<CatalogObject> before = edit().current().all(CatalogObject.class);
    run("CREATE DATABASE d");
    use("d");
    run(
        """
        CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL k WITH IDENTITY = 'me';
        CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = '%s', CREDENTIAL = k);
        CREATE EXTERNAL FILE FORMAT f WITH (FORMAT_TYPE = DELIMITEDTEXT);
        CREATE SCHEMA x AUTHORIZATION dbo;
        CREATE EXTERNAL TABLE x.e (a int) WITH (LOCATION = '/', DATA_SOURCE = s, FILE_FORMAT = f);
        CREATE TABLE t (a int);
        """
            .formatted(files.toUri()));
    assertFails("DROP DATABASE ^d", ErrorCode.OBJECT_IN_USE, "USE master");
    Scope dropped = scope;
    use("sluice");
    run("DROP DATABASE d");
    assertThat(edit().current().all(CatalogObject.class)).isEqualTo(before);

    scope = dropped;
    assertFails("CREATE TABLE ^t (a int)", ErrorCode.OBJECT_NOT_FOUND, "has been dropped");
  }
}
