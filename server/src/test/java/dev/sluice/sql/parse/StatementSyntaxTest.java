package dev.sluice.sql.parse;

import static dev.sluice.sql.parse.Trees.shape;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.Position;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.type.Collation;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementSyntaxTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          CREATE DATABASE SCOPED CREDENTIAL c WITH identity = 'i', SECRET = N's''' => DATABASE_SCOPED_CREDENTIAL c IDENTITY:STRING:i SECRET:STRING:s'
          CREATE EXTERNAL DATA SOURCE s WITH (TYPE = hadoop, CREDENTIAL = [my key], PUSHDOWN = ON) => EXTERNAL_DATA_SOURCE s TYPE:WORD:hadoop CREDENTIAL:WORD:my key PUSHDOWN:WORD:ON
          CREATE EXTERNAL FILE FORMAT f WITH (FORMAT_OPTIONS (FIELD_TERMINATOR = '\\t', FIRST_ROW = 2)) => EXTERNAL_FILE_FORMAT f FORMAT_OPTIONS:GROUP:FIELD_TERMINATOR:STRING:\\t FIRST_ROW:NUMBER:2
          CREATE EXTERNAL TABLE d.s.t WITH (REJECT_VALUE = -2.5) => EXTERNAL_TABLE d.s.t REJECT_VALUE:NUMBER:-2.5
          CREATE EXTERNAL SCHEMA s WITH (DATA_SOURCE = pg) => EXTERNAL_SCHEMA s DATA_SOURCE:WORD:pg
          CREATE SCHEMA s AUTHORIZATION dbo => SCHEMA s AUTHORIZATION:WORD:dbo
          CREATE DATABASE d COLLATE Latin1_General_CI_AS (MAXSIZE = 1 GB) => DATABASE d COLLATE:WORD:Latin1_General_CI_AS MAXSIZE:CLAUSE:1 GB
          CREATE TABLE t (a int) WITH (DISTRIBUTION = HASH(a, b), CLUSTERED COLUMNSTORE INDEX) => TABLE t DISTRIBUTION:CLAUSE:HASH(a, b) CLUSTERED COLUMNSTORE INDEX:FLAG:
          CREATE TABLE t (a int) WITH (PARTITION (a RANGE RIGHT FOR VALUES (1, 2))) => TABLE t PARTITION:CLAUSE:(a RANGE RIGHT FOR VALUES (1, 2))
          """)
  void create(String sql, String expected) {
    Definition.Create create = only(sql, Definition.Create.class);
    assertThat(create.kind() + " " + create.name() + " " + describe(create.options()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          ALTER EXTERNAL DATA SOURCE s SET LOCATION = 'x', CREDENTIAL = c => EXTERNAL_DATA_SOURCE s LOCATION:STRING:x CREDENTIAL:WORD:c
          ALTER DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'i' => DATABASE_SCOPED_CREDENTIAL c IDENTITY:STRING:i
          ALTER DATABASE current COLLATE Latin1_General_BIN2 => DATABASE CURRENT COLLATE:WORD:Latin1_General_BIN2
          ALTER DATABASE d SET RESULT_SET_CACHING ON => DATABASE d RESULT_SET_CACHING:WORD:ON
          ALTER DATABASE d MODIFY (SERVICE_OBJECTIVE = 'DW100c') => DATABASE d SERVICE_OBJECTIVE:STRING:DW100c
          """)
  void alter(String sql, String expected) {
    Definition.Alter alter = only(sql, Definition.Alter.class);
    assertThat(alter.kind() + " " + alter.name() + " " + describe(alter.options()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      textBlock =
          """
          CREATE MASTER KEY, CREATE,
          CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'p', CREATE, p
          ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'p', REGENERATE, p
          ALTER MASTER KEY FORCE REGENERATE WITH ENCRYPTION BY PASSWORD = 'p', FORCE_REGENERATE, p
          ALTER MASTER KEY ADD ENCRYPTION BY PASSWORD = 'p', ADD_PASSWORD, p
          ALTER MASTER KEY DROP ENCRYPTION BY PASSWORD = 'p', DROP_PASSWORD, p
          ALTER MASTER KEY ADD ENCRYPTION BY SERVICE MASTER KEY, ADD_SERVICE_KEY,
          ALTER MASTER KEY DROP ENCRYPTION BY SERVICE MASTER KEY, DROP_SERVICE_KEY,
          OPEN MASTER KEY DECRYPTION BY PASSWORD = 'p', OPEN, p
          CLOSE MASTER KEY, CLOSE,
          DROP MASTER KEY, DROP,
          """)
  void masterKey(String sql, Definition.MasterKeyCommand.Action action, String password) {
    assertThat(only(sql, Statement.class))
        .isEqualTo(new Definition.MasterKeyCommand(action, password));
  }

  @Test
  void columns() {
    String sql =
        "CREATE TABLE t (year [int] NOT NULL, value varchar COLLATE SQL_Latin1_General_CP1_CI_AS NULL,)";
    Definition.Create create = only(sql, Definition.Create.class);
    assertThat(create.columns())
        .map(column -> column.name().text() + " " + column.type() + " " + column.nullable())
        .containsExactly("year int false", "value varchar(1) true");
    assertThat(create.columns().get(1).type().collation()).isEqualTo(Collation.CASE_BLIND);
  }

  @Test
  void dropTakesEveryKindAndSeveralNames() {
    for (ObjectKind kind : ObjectKind.values()) {
      Definition.Drop drop = only("DROP " + kind.sql() + " IF EXISTS a, b", Definition.Drop.class);
      assertThat(drop.kind()).isEqualTo(kind);
      assertThat(drop.ifExists()).isTrue();
      assertThat(drop.names()).map(ObjectName::name).containsExactly("a", "b");
    }
    assertThat(only("DROP TABLE d..t", Definition.Drop.class).names())
        .containsExactly(new ObjectName("d", null, "t", new Position(1, 12)));
  }

  @Test
  void viewKeepsTheTextOfItsQuery() {
    Definition.DefineView view =
        only("CREATE OR ALTER VIEW v (a) AS SELECT /* c */ 1 -- d", Definition.DefineView.class);
    assertThat(view.mode()).isEqualTo(Definition.DefineView.Mode.CREATE_OR_ALTER);
    assertThat(view.columns()).map(Identifier::text).containsExactly("a");
    assertThat(view.queryText()).isEqualTo("SELECT /* c */ 1");
  }

  @Test
  void createTableAs() {
    Statement.CreateTableAs create =
        only(
            "CREATE TABLE t (a) WITH (HEAP) AS SELECT 1 OPTION (LABEL = 'x', MAXDOP 2, HASH JOIN)",
            Statement.CreateTableAs.class);
    assertThat(create.columns()).map(Identifier::text).containsExactly("a");
    assertThat(describe(create.options())).isEqualTo("HEAP:FLAG:");
    assertThat(describe(create.hints()))
        .isEqualTo("LABEL:STRING:x MAXDOP:NUMBER:2 HASH JOIN:FLAG:");
    assertThat(only("CREATE TABLE t AS SELECT 1", Statement.CreateTableAs.class).options())
        .isEmpty();
  }

  @Test
  void insertTakesOverALeadingWith() {
    Statement.Insert insert =
        only("WITH c AS (SELECT 1) INSERT t (a) SELECT * FROM c", Statement.Insert.class);
    assertThat(insert.columns()).map(Identifier::text).containsExactly("a");
    assertThat(shape(insert.source()))
        .isEqualTo("WITH([WITH_ITEM(c SELECT([1]) FALSE)] SELECT([*] c))");
    assertThat(only("INSERT INTO t (SELECT 1)", Statement.Insert.class).columns()).isEmpty();
  }

  @Test
  void scriptNeedsNoSemicolons() {
    Script script =
        TSqlParser.parse(
            """
            ;USE d BEGIN TRAN
            INSERT t VALUES (?) SELECT ? go FROM t
            EXPLAIN ANALYZE SELECT 'a
            GO
            b' FROM t
              go -- next batch
            CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'p';; COMMIT ROLLBACK TRANSACTION
            """);
    assertThat(script.statements())
        .map(ParsedStatement::text)
        .containsExactly(
            "USE d",
            "BEGIN TRAN",
            "INSERT t VALUES (?)",
            "SELECT ? go FROM t",
            "EXPLAIN ANALYZE SELECT 'a\nGO\nb' FROM t",
            "CREATE MASTER KEY ENCRYPTION BY PASSWORD = '***'",
            "COMMIT",
            "ROLLBACK TRANSACTION");
    assertThat(script.parameterCount()).isEqualTo(2);
    assertThat(script.statements().get(3).position()).isEqualTo(new Position(2, 21));
    assertThat(TSqlParser.parse(" -- nothing\nGO").statements()).isEmpty();
  }

  private static <T> T only(String sql, Class<T> type) {
    List<ParsedStatement> statements = TSqlParser.parse(sql).statements();
    assertThat(statements).hasSize(1);
    return type.cast(statements.get(0).statement());
  }

  private static String describe(List<Option> options) {
    return options.stream()
        .map(o -> o.name().text() + ":" + o.form() + ":" + o.value() + describe(o.children()))
        .collect(Collectors.joining(" "));
  }
}
