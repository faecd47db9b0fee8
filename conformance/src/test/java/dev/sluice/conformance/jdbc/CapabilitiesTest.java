package dev.sluice.conformance.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.io.Resources;
import dev.sluice.testing.Sql;
import java.net.URL;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What DatabaseMetaData claims is true of the gateway. */
class CapabilitiesTest extends GatewayFixture {
  private static final String MOMENT = "{ts '2024-02-29 10:11:12'}";

  /** For each escape function, a call and its value; {@code @} is a timestamp, and * any value. */
  private static final String CALLS =
      """
      ABS(-2)=2; ACOS(1)=0.0; ASIN(0)=0.0; ATAN(0)=0.0; ATAN2(0, 1)=0.0; CEILING(1.2)=2; COS(0)=1.0
      COT(1)=*; DEGREES(0)=0; EXP(0)=1.0; FLOOR(1.8)=1; LOG(1)=0.0; LOG10(100)=2.0; MOD(7, 4)=3
      PI()=3.141592653589793; POWER(2, 3)=8; RADIANS(0)=0; RAND(1)=*; ROUND(15, -1)=20; SIGN(-3)=-1
      SIN(0)=0.0; SQRT(9)=3.0; TAN(0)=0.0; TRUNCATE(19, -1)=10
      ASCII('A')=65; CHAR(65)=A; CHAR_LENGTH('abc')=3; CHARACTER_LENGTH('abc')=3; CONCAT('a', 'b')=ab
      DIFFERENCE('Green', 'Greene')=4; INSERT('abcd', 2, 2, 'X')=aXd; LCASE('I')=i; LEFT('abc', 2)=ab
      LENGTH('ab ')=2; LOCATE('c', 'abc')=3; LTRIM(' a')=a; OCTET_LENGTH('abc')=3; REPEAT('ab', 2)=abab
      REPLACE('abc', 'b', 'X')=aXc; RIGHT('abc', 2)=bc; RTRIM('a ')=a; SOUNDEX('Robert')=R163
      SPACE(0)=; SUBSTRING('abcd', 2, 2)=bc; UCASE('i')=I
      DATABASE()=sluice; IFNULL(NULL, 2)=2; USER()=*
      CURDATE()=*; CURRENT_DATE()=*; CURRENT_TIME()=*; CURRENT_TIMESTAMP()=*; CURTIME()=*; NOW()=*
      DAYNAME(@)=Thursday; DAYOFMONTH(@)=29; DAYOFWEEK(@)=5; DAYOFYEAR(@)=60; HOUR(@)=10; MINUTE(@)=11
      MONTH(@)=2; MONTHNAME(@)=February; QUARTER(@)=1; SECOND(@)=12; WEEK(@)=9; YEAR(@)=2024
      TIMESTAMPADD(SQL_TSI_DAY, 1, {d '2024-02-29'})=*; TIMESTAMPDIFF(SQL_TSI_DAY, {d '2024-02-01'}, @)=28
      """;

  @Test
  void anEscapeFunctionIsListedExactlyIfItRuns() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String listed =
        String.join(
            ",",
            metadata.getNumericFunctions(),
            metadata.getStringFunctions(),
            metadata.getSystemFunctions(),
            metadata.getTimeDateFunctions());
    List<String> running = new ArrayList<>();
    for (String example : CALLS.split("; |\n")) {
      String[] parts = example.replace("@", MOMENT).split("=", -1);
      try {
        String value = rows("SELECT {fn " + parts[0] + "}").get(0);
        assertThat(value).as(example).isNotEqualTo("NULL");
        assertThat(parts[1]).as(example).isIn("*", value);
        running.add(example.substring(0, example.indexOf('(')));
      } catch (SQLException e) {
        assertThat(e.getSQLState()).as(example + ": " + e.getMessage()).isIn("42883", "0A000");
      }
    }
    assertThat(listed.split(",")).containsExactlyInAnyOrderElementsOf(running);
  }

  @Test
  void everyReservedWordIsStandardOrListed() throws Exception {
    Set<String> known = new HashSet<>(SqlAbstractParserImpl.getSql92ReservedWords());
    known.addAll(
        List.of("CONTAINS", "FUNCTION", "MERGE", "OVER", "RETURN", "TABLESAMPLE", "TRIGGER"));
    known.addAll(List.of(connection.getMetaData().getSQLKeywords().split(",")));
    URL reserved = Resources.getResource("dev/sluice/sql/parse/reserved-words.txt");
    assertThat(Resources.toString(reserved, UTF_8).split("\\s+")).isNotEmpty().isSubsetOf(known);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          supportsColumnAliasing | SELECT 1 AS a
          supportsTableCorrelationNames | SELECT sales.d FROM digits sales
          supportsExpressionsInOrderBy | SELECT d FROM digits ORDER BY -d
          supportsOrderByUnrelated | SELECT id FROM sales ORDER BY brand
          supportsGroupBy | SELECT region FROM sales GROUP BY region
          supportsGroupByUnrelated | SELECT COUNT(*) FROM sales GROUP BY region
          supportsGroupByBeyondSelect | SELECT region FROM sales GROUP BY region, brand
          supportsLikeEscapeClause | SELECT 1 WHERE 'a_' LIKE 'a!_' {escape '!'}
          supportsNonNullableColumns | CREATE TABLE t (a int NOT NULL)
          supportsOuterJoins | SELECT d FROM {oj digits LEFT OUTER JOIN sales ON d = id}
          supportsFullOuterJoins | SELECT d FROM digits FULL JOIN sales ON d = id
          supportsSchemasInDataManipulation | INSERT INTO dbo.digits VALUES (1)
          supportsCatalogsInDataManipulation | INSERT INTO sluice.dbo.digits VALUES (1)
          supportsSchemasInTableDefinitions | CREATE TABLE dbo.t (a int)
          supportsCatalogsInTableDefinitions | CREATE TABLE sluice.dbo.t (a int)
          supportsSubqueriesInComparisons | SELECT 1 WHERE 9 = (SELECT MAX(d) FROM digits)
          supportsSubqueriesInExists | SELECT 1 WHERE EXISTS (SELECT d FROM digits)
          supportsSubqueriesInIns | SELECT 1 WHERE 1 IN (SELECT d FROM digits)
          supportsSubqueriesInQuantifieds | SELECT 1 WHERE 10 > ALL (SELECT d FROM digits)
          supportsCorrelatedSubqueries | SELECT (SELECT id FROM sales WHERE id = d) FROM digits
          supportsUnion | SELECT 1 UNION SELECT 2
          supportsUnionAll | SELECT 1 UNION ALL SELECT 2
          supportsConvert | SELECT {fn CONVERT('1', SQL_INTEGER)}
          supportsMultipleResultSets | SELECT 1; SELECT 2
          supportsAlterTableWithAddColumn | ALTER TABLE digits ADD e int
          supportsAlterTableWithDropColumn | ALTER TABLE sales DROP COLUMN sold
          supportsIntegrityEnhancementFacility | CREATE TABLE t (a int PRIMARY KEY, b int REFERENCES t)
          supportsSelectForUpdate | SELECT d FROM digits FOR UPDATE
          supportsStoredProcedures | {? = call sp_executesql(N'SELECT 1')}
          supportsSavepoints | SAVE TRANSACTION here
          supportsMinimumSQLGrammar | UPDATE digits SET d = 1; DELETE FROM digits WHERE d = 1
          """)
  void aFeatureIsClaimedExactlyIfItsSqlRuns(String question, String sql) throws Exception {
    connection.setAutoCommit(false);
    SQLException failure =
        catchThrowableOfType(SQLException.class, () -> Sql.execute(connection, sql));
    assertThat(DatabaseMetaData.class.getMethod(question).invoke(connection.getMetaData()))
        .as("%s, where the SQL gave %s", question, failure)
        .isEqualTo(failure == null);
  }

  @Test
  void everyConversionThatIsClaimedBinds() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    Map<Integer, String> types = new HashMap<>();
    for (String type : columns(metadata.getTypeInfo(), "DATA_TYPE", "TYPE_NAME")) {
      String[] parts = type.split("\\|");
      types.putIfAbsent(Integer.valueOf(parts[0]), parts[1]);
    }
    List<String> casts = new ArrayList<>();
    for (int from : types.keySet()) {
      for (int to : types.keySet()) {
        if (metadata.supportsConvert(from, to)) {
          casts.add("CAST(CAST(NULL AS %s) AS %s)".formatted(types.get(from), types.get(to)));
        }
      }
    }
    assertThat(rows("SELECT " + String.join(", ", casts)))
        .containsExactly(String.join("|", Collections.nCopies(casts.size(), "NULL")));
  }

  @Test
  void nullsAndNamesBehaveAsClaimed() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(metadata.nullsAreSortedLow()).isTrue();
    assertThat(rows("SELECT id FROM sales ORDER BY amount")).startsWith("4");
    assertThat(rows("SELECT id FROM sales ORDER BY amount DESC")).endsWith("4");
    assertThat(metadata.nullPlusNonNullIsNull()).isTrue();
    assertThat(rows("SELECT 'a' + brand FROM sales WHERE id = 4")).containsExactly("NULL");
    assertThat(metadata.supportsMixedCaseQuotedIdentifiers()).isFalse();
    assertThat(rows("SELECT MAX(\"D\") FROM \"DIGITS\"")).containsExactly("9");
    String longest = "a" + metadata.getExtraNameCharacters();
    longest += "a".repeat(metadata.getMaxColumnNameLength() - longest.length());
    String query = "SELECT 1 AS " + longest;
    assertThat(rows(query)).containsExactly("1");
    assertThatThrownBy(() -> rows(query + "a")).isInstanceOf(SQLException.class);
  }

  @Test
  void aRollbackUndoesDefinitionsAndLeavesResultsOpen() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(metadata.supportsDataDefinitionAndDataManipulationTransactions()).isTrue();
    assertThat(metadata.supportsOpenCursorsAcrossRollback()).isTrue();
    connection.setAutoCommit(false);
    Sql.execute(connection, "CREATE TABLE undone AS SELECT n FROM numbers");
    ResultSet open = connection.createStatement().executeQuery("SELECT n FROM undone");
    connection.rollback();
    assertThat(Sql.rows(open)).hasSize(100_000);
    assertState("42S02", () -> rows("SELECT n FROM undone"));
  }

  @Test
  void textWithoutACollationIsCaseSensitiveAsItsDatabaseIs() throws SQLException {
    gateway.execute("CREATE DATABASE blind COLLATE SQL_Latin1_General_CP1_CI_AS");
    for (String database : List.of("sluice", "blind")) {
      connection.setCatalog(database);
      PreparedStatement query = connection.prepareStatement("SELECT 'a', IIF('a' = 'A', 0, 1)");
      ResultSet row = query.executeQuery();
      row.next();
      assertThat(row.getBoolean(2))
          .isEqualTo(database.equals("sluice"))
          .isEqualTo(row.getMetaData().isCaseSensitive(1))
          .isEqualTo(query.getMetaData().isCaseSensitive(1));
    }
  }
}
