package dev.sluice.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.parse.support.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT a, FROM t => Incorrect syntax near 'FROM'. (line 1, column 11)
          SELEC 1 => Incorrect syntax near 'SELEC'. (line 1, column 1)
          SELECT * FROM t ORDER a => Incorrect syntax near 'a'. Expected BY. (line 1, column 23)
          SELECT * FROM a, 1 => Incorrect syntax near '1'. Expected a name or '(' or '{' or OPENROWSET. (line 1, column 18)
          SELECT 1 + => Incorrect syntax near the end of the text. (line 1, column 11)
          USE 'private' => Incorrect syntax near a string. Expected a name. (line 1, column 5)
          SELECT key FROM t => Incorrect syntax near 'key'. (line 1, column 8)
          SELECT 'a => A string is not closed. End it with ', and double each ' inside it. (line 1, column 8)
          SELECT 1 /* /* */ => A comment is not closed. End it with */. (line 1, column 10)
          SELECT [] => A name cannot be empty. (line 1, column 8)
          """)
  void syntaxErrors(String sql, String message) {
    assertThat(failure(sql).code()).isEqualTo(ErrorCode.SYNTAX);
    assertThat(failure(sql)).hasMessage(message).hasNoCause();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          UPDATE t SET a = 1 OUTPUT deleted.a => OUTPUT => 20
          DELETE t WHERE CURRENT OF c => WHERE CURRENT OF => 10
          DECLARE @t TABLE (a int) => A table variable => 12
          DECLARE c CURSOR FOR SELECT 1 => A cursor => 1
          SET ANSI_NULLS OFF => SET ANSI_NULLS OFF => 1
          SET COLOUR ON => SET COLOUR => 1
          IF 1 = 1 GOTO done => GOTO => 10
          CREATE OR ALTER TRIGGER f => CREATE OR ALTER TRIGGER => 1
          CREATE PROC p WITH ENCRYPTION AS SELECT 1 => WITH ENCRYPTION => 15
          DROP SYNONYM s => DROP SYNONYM => 1
          ALTER DATABASE SCOPED CONFIGURATION SET x = 1 => ALTER DATABASE SCOPED CONFIGURATION => 1
          ALTER TABLE t SWITCH TO u => ALTER TABLE ... SWITCH => 15
          SELECT * FROM a, OPENROWSET('MSOLEDBSQL', 'x', 'y') r => OPENROWSET without BULK => 18
          SELECT a INTO ##t => A ##global temporary table => 15
          SELECT a FROM t FOR JSON AUTO => FOR JSON => 17
          SELECT * FROM a NATURAL JOIN b => NATURAL JOIN => 17
          SELECT * FROM a JOIN b USING (c) => USING => 24
          SELECT * FROM t WITH (KEEPIDENTITY) => Table hint KEEPIDENTITY => 23
          SELECT IDENTITY(int) AS n INTO t => IDENTITY => 8
          CREATE EXTERNAL TABLE t (a int NOT NULL PRIMARY KEY) => PRIMARY KEY => 41
          CREATE TABLE t (a int SPARSE) => SPARSE => 23
          CREATE EXTERNAL TABLE t (a int, CONSTRAINT k UNIQUE (a)) => CONSTRAINT => 33
          CREATE TABLE t (a xml) => Type xml => 19
          GO 5 => GO with a count => 1
          """)
  void knownFeaturesAreRefusedByName(String sql, String feature, int column) {
    assertThat(failure(sql).code()).isEqualTo(ErrorCode.NOT_SUPPORTED);
    assertThat(failure(sql))
        .hasMessageStartingWith(feature + " is not supported.")
        .hasMessageEndingWith("(line 1, column " + column + ")");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT | ( | 1 | )
          SELECT | f( | 1 | )
          SELECT | (SELECT | 1 | )
          SELECT | CASE WHEN a THEN | 1 | END
          SELECT | NOT | a | ''
          SELECT | - | a | ''
          SELECT * FROM | (SELECT * FROM | t | ) t
          SELECT * FROM | t JOIN | t | ON p
          """)
  void nestingStopsAtTheLimit(String start, String open, String core, String close) {
    String atLimit = nested(start, open, core, close, Limits.NESTING);
    assertThat(TSqlParser.parse(atLimit).statements()).hasSize(1);
    for (int depth : List.of(Limits.NESTING + 1, 50_000)) {
      assertThat(failure(nested(start, open, core, close, depth)).code())
          .isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }
  }

  @Test
  void longListsAndChainsParse() {
    assertThat(
            List.of(
                "INSERT t VALUES (1, 'a')" + ", (1, 'a')".repeat(10_000),
                "SELECT 1 WHERE a IN (1" + ", 1".repeat(10_000) + ")",
                "SELECT 1 WHERE a = 1" + " OR a = 1".repeat(10_000),
                "SELECT 1" + " UNION ALL SELECT 1".repeat(5_000),
                "SELECT " + "9".repeat(38) + " AS " + "a".repeat(128)))
        .allSatisfy(sql -> assertThat(TSqlParser.parse(sql).statements()).hasSize(1));
  }

  @Test
  void anErrorAtTheEndOfALongListIsPlaced() {
    String sql = "CREATE EXTERNAL TABLE t (" + "a,\n".repeat(20_000) + "1)";
    assertThat(failure(sql)).hasMessageEndingWith("(line 20001, column 1)");
  }

  @Test
  void sizesPastTheirLimitsAreRefused() {
    assertThat(
            List.of(
                " ".repeat(Limits.TEXT_LENGTH + 1),
                "SELECT " + "9".repeat(39),
                nested("SELECT", "NOT (", "a", ")", Limits.NESTING / 2 + 1),
                "SELECT " + "a".repeat(129),
                "SELECT a" + " + a".repeat(20_000),
                "SELECT * FROM t" + ", t".repeat(20_000),
                nested("SELECT", "CASE", "a", "WHEN 1 THEN 1 WHEN 2 THEN 2 END", 100)))
        .allSatisfy(sql -> assertThat(failure(sql).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
  }

  @Test
  void mangledScriptsFailOnlyWithSqlErrors() {
    List<String> tokens =
        List.of(
            """
            WITH c ( x ) AS ( SELECT TOP 1 1. , -2e3 , $1 , 0x1 , t . * FROM d . . t ) SELECT DISTINCT
            CAST ( a AS decimal ( 5 , 2 ) ) , CASE a WHEN ? THEN N'x' END b , { fn MOD ( 1 , 2 ) } ,
            INTERVAL '1' DAY , SUM ( a ) OVER ( ORDER BY a ROWS BETWEEN 1 PRECEDING AND CURRENT ROW )
            FROM ( VALUES ( 1 ) ) v ( a ) LEFT JOIN [u] ON a IN ( 1 , 2 ) WHERE a NOT LIKE 'x' GROUP BY
            ROLLUP ( a ) UNION SELECT TRIM ( 'x' FROM a ) ORDER BY 1 OPTION ( MAXDOP 1 ) ;
            CREATE TABLE t ( a int NOT NULL ) WITH ( a = b ( c ) , SECRET = 'x' ) ; DROP VIEW a . b
            """
                .split("\\s+"));
    assertThat(TSqlParser.parse(String.join(" ", tokens)).statements()).hasSize(3);
    Random random = new Random(7);
    for (int round = 0; round < 3_000; round++) {
      List<String> mangled = new ArrayList<>(tokens);
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        String token = random.nextBoolean() ? "" : tokens.get(random.nextInt(tokens.size()));
        mangled.set(random.nextInt(mangled.size()), token);
      }
      String sql = String.join(" ", mangled);
      Throwable thrown = catchThrowable(() -> TSqlParser.parse(sql));
      if (thrown != null) {
        assertThat(thrown)
            .as(sql)
            .isInstanceOf(SluiceException.class)
            .hasMessageContaining("(line 1");
      }
    }
  }

  private static String nested(String start, String open, String core, String close, int depth) {
    return start + (" " + open).repeat(depth) + " " + core + (" " + close).repeat(depth);
  }

  private static SluiceException failure(String sql) {
    return catchThrowableOfType(SluiceException.class, () -> TSqlParser.parse(sql));
  }
}
