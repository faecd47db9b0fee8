package dev.sluice.sql.parse;

import static dev.sluice.sql.parse.Trees.expression;
import static dev.sluice.sql.parse.Trees.shape;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sql.parse.generated.GrammarConstants;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuerySyntaxTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a + b * c % d => +(a %(*(b c) d))
          a | b & c + d ^ ~e => ^(+(&(|(a b) c) d) ~(e))
          a || 'x' => ||(a 'x')
          -a * - 2 => *(-(a) -2)
          NOT a != 1 AND b !< 2 OR c !> 3 => OR(AND(NOT(<>(a 1)) >=(b 2)) <=(c 3))
          a NOT BETWEEN 1 AND 2 AND b IS NOT NULL => AND(NOT BETWEEN ASYMMETRIC(a 1 2) IS NOT NULL(b))
          a IS DISTINCT FROM b => IS DISTINCT FROM(a b)
          a IN (1) => IN(a [1])
          a NOT IN ((SELECT 1) UNION (SELECT 2)) => NOT IN(a UNION(SELECT([1]) SELECT([2])))
          a IN ((SELECT 1), 2) => IN(a [SELECT([1]) 2])
          a > ALL (SELECT TOP 1 b) => > ALL(a SELECT(TOP 1 [b]))
          ((SELECT TOP 1 b)) + 1 => +(SELECT(TOP 1 [b]) 1)
          NOT EXISTS (SELECT *) => NOT(EXISTS(SELECT([*])))
          a NOT LIKE 'x\\' + b {escape '\\'} => NOT LIKE(a +('x\\' b) '\\')
          CASE (SELECT TOP 1 a) WHEN 1 THEN 2 END => CASE([=(SELECT(TOP 1 [a]) 1)] [2] NULL)
          N'日本''😀' => N('日本'😀')
          $1.50 => $(1.50)
          0x1F0 => X'01F0'
          1./2 => /(CAST(1 decimal(1,0)) 2)
          007 + .5 => +(7 0.5)
          @@version => @@VERSION()
          [a]]b]."c""d".größe$#@ => a]b.c"d.größe$#@
          t.* => t.*
          a /* x /* y */ z */ +\u00a0\u3000b -- c => +(a b)
          total = a + 1 => AS(+(a 1) total)
          'my total' = 1 => AS(1 my total)
          1 AS 'x' => AS(1 x)
          1 limit => AS(1 limit)
          a COLLATE Latin1_General_BIN2 => COLLATE(a Latin1_General_BIN2)
          cast(a AS varchar) => CAST(a varchar(30))
          TRY_CAST(a AS [decimal](10, 2)) => TRY_CAST(a decimal(10,2))
          CONVERT(nvarchar(max), a, 120) => CAST(a nvarchar(max) 120)
          TRY_CONVERT(double precision, a) => TRY_CAST(a float)
          left(isnull(a, ''), 2) => LEFT(ISNULL(a '') 2)
          dbo.len(a) => dbo.len(a)
          DATEADD(day, 1, GETDATE()) => DATEADD(day 1 GETDATE())
          COUNT(DISTINCT a) + COUNT(ALL a) + COUNT(*) => +(+(COUNT(DISTINCT a) COUNT(a)) COUNT(*))
          EXTRACT(year FROM d) => DATEPART(year d)
          SUBSTRING(a FROM 1 FOR 2) => SUBSTRING(a 1 2)
          POSITION('x' IN a) => CHARINDEX('x' a)
          TRIM(LEADING '0' FROM a) => LTRIM(a '0')
          TRIM(leading) => TRIM(leading)
          current_timestamp => CURRENT_TIMESTAMP()
          DATE '2024-01-02' - INTERVAL '3' MONTH => -(CAST('2024-01-02' date) INTERVAL '3' MONTH)
          {ts '2024-01-02 03:04:05'} => CAST('2024-01-02 03:04:05' datetime2(7))
          {fn ucase({fn IFNULL(a, b)})} => UPPER(COALESCE(a b))
          {fn CONVERT(a, SQL_INTEGER)} => CAST(a int)
          {fn TIMESTAMPADD(SQL_TSI_DAY, 1, {fn CURDATE()})} => DATEADD(DAY 1 CAST(GETDATE() date))
          {fn DAYOFWEEK(a)} => DATEPART(WEEKDAY a)
          STRING_AGG(a, ',') WITHIN GROUP (ORDER BY a DESC) => WITHIN GROUP(STRING_AGG(a ',') [DESC(a)])
          SUM(a) OVER (PARTITION BY b ORDER BY c ROWS 2 PRECEDING) => OVER(SUM(a) WINDOW([b] [c] TRUE PRECEDING(2)))
          """)
  void expressions(String sql, String expected) {
    assertThat(shape(expression(sql))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT DISTINCT TOP (?) PERCENT WITH TIES * FROM t ORDER BY a => ORDER BY(SELECT(TOP ?0% TIES [DISTINCT] [*] t) [a])
          SELECT TOP 5 -a => SELECT(TOP 5 [-(a)])
          SELECT 1 WHERE ? = ? => SELECT([1] =(?0 ?1))
          SELECT a FROM t ORDER BY a OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY => ORDER BY(SELECT([a] t) [a] 1 2)
          SELECT a FROM t LIMIT 2 OFFSET 1 => ORDER BY(SELECT([a] t) 1 2)
          SELECT a FROM t {limit 2} => ORDER BY(SELECT([a] t) 2)
          SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 3 EXCEPT SELECT 4 => EXCEPT(UNION ALL(SELECT([1]) INTERSECT(SELECT([2]) SELECT([3]))) SELECT([4]))
          WITH c(x) AS (SELECT 1) SELECT x FROM c ORDER BY x => ORDER BY(WITH([WITH_ITEM(c [x] SELECT([1]) FALSE)] SELECT([x] c)) [x])
          SELECT * FROM (VALUES (1, 2), (3, 4)) AS t(a, b) => SELECT([*] AS(VALUES(ROW(1 2) ROW(3 4)) t a b))
          SELECT * FROM a, b JOIN c ON p => SELECT([*] COMMA(a INNER(b c p)))
          SELECT * FROM a LEFT JOIN b INNER HASH JOIN c ON p ON q => SELECT([*] LEFT(a INNER(b c p) q))
          SELECT * FROM a JOIN b ON p FULL OUTER JOIN c ON q => SELECT([*] FULL(INNER(a b p) c q))
          SELECT * FROM ((a CROSS JOIN b)) => SELECT([*] CROSS(a b))
          SELECT * FROM {oj a LEFT OUTER JOIN b ON p} => SELECT([*] LEFT(a b p))
          SELECT * FROM ((SELECT 1) UNION (SELECT 2)) u => SELECT([*] AS(UNION(SELECT([1]) SELECT([2])) u))
          SELECT * FROM a OUTER APPLY (SELECT 1) x => SELECT([*] LEFT(a AS(LATERAL(SELECT([1])) x) TRUE))
          SELECT * FROM d..t x WITH (NOLOCK, INDEX(1)), u (NOLOCK) => SELECT([*] COMMA(AS(d..t x) u))
          SELECT 1 GROUP BY ROLLUP(a, (b, c)), GROUPING SETS (d, ()) => SELECT([1] [ROLLUP(a ROW(b c)) GROUPING SETS(d)])
          SELECT 1 GROUP BY a, b WITH CUBE HAVING p => SELECT([1] [CUBE(a b)] p)
          SELECT f() OVER w FROM t WINDOW w AS (ORDER BY a) => SELECT([OVER(F() w)] t [WINDOW(w [a] FALSE)])
          """)
  void queries(String sql, String expected) {
    assertThat(shape(TSqlParser.parseQuery(sql))).isEqualTo(expected);
  }

  @Test
  void everyKeywordThatIsNotReservedCanNameAColumnOrATable() {
    List<String> keywords =
        IntStream.range(1, GrammarConstants.tokenImage.length)
            .mapToObj(Vocabulary::spelling)
            .filter(word -> word.matches("[A-Z_]+") && !Vocabulary.isReserved(word))
            .filter(word -> !word.equals("TRUE") && !word.equals("FALSE"))
            // Without AS before it, THROW begins the next statement.
            .filter(word -> !word.equals("THROW"))
            .toList();
    assertThat(keywords).contains("YEAR", "DATE", "POSITION", "LIMIT", "CUBE");
    String sql =
        "SELECT $, $.$ $, $ - 1, f() OVER (PARTITION BY $ ORDER BY $) FROM $ $ WHERE $ = 1 GROUP BY $, $ ORDER BY $";
    String expected = shape(TSqlParser.parseQuery(sql.replace("$", "zz")));
    assertThat(keywords)
        .allSatisfy(
            word ->
                assertThat(shape(TSqlParser.parseQuery(sql.replace("$", word))))
                    .isEqualTo(expected.replace("zz", word)));
  }

  @Test
  void nodesKnowTheirPlace() {
    SqlCall sum = (SqlCall) expression("'x\r\ny' +\n\t[b]");
    SqlParserPos place = sum.operand(1).getParserPosition();
    assertThat(List.of(place.getLineNum(), place.getColumnNum(), place.getEndColumnNum()))
        .containsExactly(3, 2, 4);
  }
}
