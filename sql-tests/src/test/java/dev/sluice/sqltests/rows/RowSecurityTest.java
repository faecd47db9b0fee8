package dev.sluice.sqltests.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ana reads tables in which some rows are Ben's. */
class RowSecurityTest {
  private static final String PASSWORD = "Rows-test-71c4";
  private static final String IDS = "SELECT id FROM t ORDER BY id";

  private static TestGateway gateway;
  private static @Nullable Postgres server;
  private static int databases;

  private final String database = "rows" + ++databases;
  private Path lake;
  private Connection admin;
  private Connection ana;

  @BeforeAll
  static void startGateway() throws IOException, SQLException {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE LOGIN ana WITH PASSWORD = '%1$s'; CREATE LOGIN ben WITH PASSWORD = '%1$s'"
            .formatted(PASSWORD));
  }

  @AfterAll
  static void stopGateway() throws IOException {
    gateway.close();
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void makeTables() throws IOException, SQLException {
    gateway.execute("CREATE DATABASE " + database);
    lake = Files.createDirectory(gateway.lake().resolve(database));
    admin = gateway.connect(database);
    Sql.execute(
        admin,
        """
        CREATE USER ana FOR LOGIN ana; CREATE USER ben FOR LOGIN ben; CREATE ROLE auditors;
        CREATE SCHEMA sec;
        GRANT SELECT, INSERT, UPDATE, DELETE, VIEW DEFINITION ON SCHEMA::dbo TO public; GRANT SHOWPLAN TO public;
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '%s');
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','));
        CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET);
        CREATE TABLE t (id int UNIQUE, owner varchar(9), note varchar(9));
        INSERT t VALUES (1, 'ana', '1'), (2, 'ben', 'secret'), (3, 'ana', '3');
        CREATE TABLE sec.access (reader varchar(9), owner varchar(9)); INSERT sec.access VALUES ('ana', 'ana');
        CREATE FUNCTION sec.own(@owner AS sysname) RETURNS TABLE WITH SCHEMABINDING AS
          RETURN SELECT 1 AS ok WHERE @owner = USER_NAME() OR IS_ROLEMEMBER('auditors') = 1;
        CREATE FUNCTION sec.listed(@owner sysname) RETURNS TABLE AS
          RETURN (SELECT 1 AS ok FROM access WHERE reader = USER_NAME() AND owner = @owner);
        CREATE SECURITY POLICY p ADD FILTER PREDICATE sec.own(owner) ON dbo.t WITH (STATE = ON)
        """
            .formatted(lake.toUri()));
    ana = connect("ana");
  }

  @AfterEach
  void disconnect() throws SQLException {
    ana.close();
    admin.close();
  }

  @Test
  void aRefreshDoesNotLiftAPolicy() throws SQLException {
    Postgres postgres = mountPostgres();
    postgres.execute(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.sales (owner varchar(9))",
        "INSERT INTO shop.sales VALUES ('ana'), ('ben')");
    Sql.execute(
        admin,
        "CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = pg, LOCATION = 'test.shop'); GRANT SELECT ON SCHEMA::shop TO ana",
        "ALTER SECURITY POLICY p ADD FILTER PREDICATE sec.own(owner) ON shop.sales");
    String refresh = "ALTER EXTERNAL SCHEMA shop REFRESH";
    postgres.execute("ALTER TABLE shop.sales ADD n int DEFAULT 5");
    Sql.execute(admin, refresh);
    assertThat(Sql.rows(ana, "SELECT * FROM shop.sales")).containsExactly("ana|5");
    for (String change : List.of("RENAME owner TO seller", "RENAME TO renamed")) {
      postgres.execute("ALTER TABLE shop.sales " + change);
      assertFails(admin, refresh, "used by security policy p");
    }
  }

  @Test
  void noRowCrossesOverWithAllAccelerationOn() throws IOException, SQLException {
    Postgres postgres = mountPostgres();
    try (Connection ben = connect("ben")) {
      CrossoverModel model = new CrossoverModel(8, admin, ana, ben, postgres, lake);
      for (int step = 0; step < Integer.getInteger("sluice.steps", 40); step++) {
        model.step();
      }
      assertThat(count("result_cache_hit = 1 AND command LIKE '%model_%'")).isPositive();
      assertThat(count("materialized_view LIKE '%model_%'")).isPositive();

      Sql.execute(
          admin,
          "ALTER SECURITY POLICY model ALTER FILTER PREDICATE sec.own(owner) ON model_pg; ALTER ROLE auditors DROP MEMBER ana");
      assertThat(explain("SELECT id FROM model_pg WHERE amount > 5 AND 10 / id = 1"))
          .containsPattern(
              "(?s)Filter .*10 / id.*Barrier of security policy model.*SQL: .*'ana'.*> 5");
      assertThat(explain("SELECT SUM(amount) FROM model_pg WHERE id > 1"))
          .containsPattern("(?i)SQL: .*sum\\(.*'ana'");
      assertThat(explain("ANALYZE SELECT id FROM model_pg"))
          .contains("rows withheld")
          .doesNotContain("fetched");
      assertThat(count("source_rows > 0")).isZero();
    }
  }

  @Test
  void everyStatementIsFilteredForEveryone() throws SQLException {
    Sql.execute(admin, "CREATE TABLE copies (id int)", "CREATE VIEW v AS SELECT * FROM t");
    assertThat(Sql.rows(admin, IDS)).isEmpty();
    assertThat(Sql.rows(ana, "SELECT id FROM v")).containsExactlyInAnyOrder("1", "3");
    assertThat(changed("INSERT copies SELECT id FROM t")).isEqualTo(2);
    assertThat(changed("SELECT * INTO #mine FROM t")).isEqualTo(2);
    assertThat(changed("UPDATE v SET note = CAST(note AS int) + 1")).isEqualTo(2);
    assertThat(
            changed(
                "MERGE t USING (VALUES (1), (2)) s(id) ON s.id = t.id WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED BY SOURCE THEN DELETE;"))
        .isEqualTo(2);
    assertThat(changed("DELETE t WHERE 1 / (id - 2) = 7")).isZero();
    assertFails(ana, "INSERT t VALUES (2, 'ana', '')", "allows no duplicates");
    Sql.execute(
        admin,
        "CREATE EXTERNAL TABLE sent WITH (LOCATION = 'sent', DATA_SOURCE = lake, FILE_FORMAT = parquet) AS SELECT * FROM t",
        "ALTER TABLE t ADD more int",
        "ALTER SECURITY POLICY p WITH (STATE = OFF)");
    assertThat(Sql.rows(admin, "SELECT COUNT(*) FROM sent")).containsExactly("0");
    assertThat(Sql.rows(ana, "SELECT id, note FROM t ORDER BY id"))
        .containsExactly("1|merged", "2|secret");
    assertThat(
            Sql.rows(
                admin,
                "SELECT name, is_enabled, OBJECT_NAME(target_object_id), predicate_definition FROM sys.security_policies p JOIN sys.security_predicates d ON d.object_id = p.object_id"))
        .containsExactly("p|0|t|([sec].[own](owner))");
  }

  @Test
  void aReadersOwnExpressionsNeverMeetAHiddenRow() throws SQLException {
    for (String function : List.of("own", "listed")) {
      Sql.execute(
          admin,
          "ALTER SECURITY POLICY p ALTER FILTER PREDICATE sec.%s(owner) ON t".formatted(function));
      for (String query :
          List.of(
              "SELECT id FROM t WHERE CAST(note AS int) > 0",
              "SELECT id FROM t JOIN (VALUES (1), (3)) n(n) ON n = CAST(note AS int)",
              "SELECT id FROM (SELECT id, 1 / (id - 2) AS x FROM t) d WHERE x <> 0",
              "SELECT MAX(id) FROM t GROUP BY note HAVING CAST(note AS int) > 0",
              "SELECT n FROM (VALUES (1), (2), (3)) n(n) WHERE EXISTS (SELECT * FROM t WHERE CAST(note AS int) = n)",
              "SELECT id FROM t CROSS APPLY GENERATE_SERIES(1, 1, id - 2)")) {
        assertThat(Sql.rows(ana, query)).as(query).containsExactlyInAnyOrder("1", "3");
      }
    }
    // The engine could tell from the largest id of all rows that the second condition never holds.
    Sql.execute(admin, "INSERT t VALUES (50, 'ben', '')");
    for (int bound : List.of(40, 60)) {
      assertFails(
          ana,
          "SELECT id FROM t WHERE CASE WHEN 1 / (id - id) = 1 THEN id + 1 ELSE 0 END > " + bound,
          "zero");
    }
  }

  @Test
  void whetherAnotherTableFailsTellsNothingOfHiddenRows() throws IOException, SQLException {
    ParquetFixture.write(lake.resolve("parts/id=1/a.parquet"), "SELECT 'ana' AS owner");
    ParquetFixture.write(
        lake.resolve("parts/id=50/b.parquet"), "SELECT 'ben' AS owner FROM range(90000)");
    ParquetFixture.write(
        lake.resolve("wide.parquet"),
        "SELECT CASE WHEN range < 4999 THEN range ELSE 9e9 END::BIGINT AS n FROM range(5000)");
    Sql.execute(
        admin,
        """
        INSERT t VALUES (50, 'ben', '');
        SELECT 5000 - value AS n INTO mine FROM GENERATE_SERIES(1, 5000);
        CREATE EXTERNAL TABLE wide (n int) WITH (LOCATION = 'wide.parquet', DATA_SOURCE = lake, FILE_FORMAT = parquet);
        CREATE EXTERNAL TABLE parts (owner varchar(9), id int) WITH (LOCATION = 'parts', DATA_SOURCE = lake, FILE_FORMAT = parquet);
        ALTER SECURITY POLICY p ADD FILTER PREDICATE sec.own(owner) ON parts
        """);
    List<String> sides = List.of("(SELECT n FROM mine WHERE 1 / n < 9)", "wide");
    List<String> probes =
        List.of(
            "SELECT COUNT(*) FROM %s p JOIN %s s ON s.n = p.id WHERE p.id > %s",
            "SELECT p.id, s.n FROM %2$s s, %1$s p WHERE p.id > %3$s",
            "SELECT id FROM %s WHERE EXISTS (SELECT * FROM %s s WHERE s.n = id) AND id > %s",
            "SELECT n FROM %2$s s WHERE n IN (SELECT id FROM %1$s WHERE id > %3$s)");
    for (String table : List.of("t", "parts")) {
      for (String side : sides) {
        for (String probe : probes) {
          // Ana sees no id above either bound, and a hidden one lies between them.
          assertThat(outcome(probe.formatted(table, side, 40)).replaceAll("QID\\d+", ""))
              .as(probe.formatted(table, side, "?"))
              .isEqualTo(outcome(probe.formatted(table, side, 60)).replaceAll("QID\\d+", ""));
        }
      }
    }
    assertThat(Sql.rows(ana, "SELECT a.id, 6 / b.id FROM t a JOIN t b ON b.id = a.id, parts"))
        .containsExactlyInAnyOrder("1|6", "3|2");
  }

  @Test
  void aSimplePolicyIsAPlainFilterThatPrunes() throws IOException, SQLException {
    ParquetFixture.write(lake.resolve("parts/owner=ana/day=1/a.parquet"), "SELECT 1 AS id");
    ParquetFixture.write(lake.resolve("parts/owner=ben/day=7/b.parquet"), "SELECT 2 AS id");
    Sql.execute(
        admin,
        "CREATE EXTERNAL TABLE parts (id int, owner varchar(9), day int) WITH (LOCATION = 'parts', DATA_SOURCE = lake, FILE_FORMAT = parquet)",
        "ALTER SECURITY POLICY p ADD FILTER PREDICATE sec.own(owner) ON parts");
    Files.writeString(
        Files.createDirectories(lake.resolve("parts/owner=ben/day=1")).resolve("bad.parquet"),
        "unreadable");
    Files.writeString(
        Files.createDirectories(lake.resolve("parts/owner=ana/day=2")).resolve("bad.parquet"),
        "unreadable");
    String query = "SELECT id FROM parts WHERE day = 1 AND 1 / id = 1";
    assertThat(Sql.rows(ana, query)).containsExactly("1");
    assertThat(explain(query))
        .contains("Barrier of security policy p")
        .doesNotContain("Subquery", " OR ");

    // Pruning by this condition would succeed or fail by the days of Ben's files.
    Sql.execute(admin, "ALTER SECURITY POLICY p ALTER FILTER PREDICATE sec.listed(owner) ON parts");
    Files.delete(lake.resolve("parts/owner=ben/day=1/bad.parquet"));
    Files.delete(lake.resolve("parts/owner=ana/day=2/bad.parquet"));
    for (int day : List.of(7, 8)) {
      assertFails(
          ana,
          "SELECT id FROM parts WHERE 1 / (id - id) = 1 AND 100 / (day - %s) * 100 / 100 = 999"
              .formatted(day),
          "zero");
    }
  }

  @Test
  void nothingIsToldOfHiddenRowsThatCannotBeRead() throws IOException, SQLException {
    Files.writeString(lake.resolve("a.csv"), "1,ana\nsecret,ben\n");
    ParquetFixture.write(lake.resolve("a.parquet"), "SELECT 'secret' AS id, 'ben' AS owner");
    Sql.execute(
        admin,
        """
        CREATE EXTERNAL TABLE strict (id int, owner varchar(9)) WITH (LOCATION = 'a.csv', DATA_SOURCE = lake, FILE_FORMAT = csv);
        CREATE EXTERNAL TABLE lax (id int, owner varchar(9)) WITH (LOCATION = 'a.csv', DATA_SOURCE = lake, FILE_FORMAT = csv, REJECT_VALUE = 1);
        CREATE EXTERNAL TABLE typed (id int, owner varchar(9)) WITH (LOCATION = 'a.parquet', DATA_SOURCE = lake, FILE_FORMAT = parquet);
        ALTER SECURITY POLICY p ADD FILTER PREDICATE sec.own(owner) ON strict, ADD FILTER PREDICATE sec.own(owner) ON lax,
          ADD FILTER PREDICATE sec.listed(owner) ON typed;
        CREATE STATISTICS s ON t (id)
        """);
    assertThat(outcome("SELECT * FROM strict"))
        .contains("reject limit", "withheld")
        .doesNotContain("secret");
    assertThat(outcome("SELECT * FROM typed WHERE id = 1")).doesNotContain("secret");
    for (int run = 0; run < 2; run++) {
      try (Statement statement = ana.createStatement()) {
        assertThat(Sql.rows(statement.executeQuery("SELECT id FROM lax"))).containsExactly("1");
        assertThat(statement.getWarnings().getMessage())
            .contains("withheld")
            .doesNotContain("secret");
      }
    }
    assertThat(Sql.rows(admin, "SELECT * FROM sys.rejected_rows"))
        .isNotEmpty()
        .noneMatch(row -> row.contains("secret"));
    assertFails(admin, "ALTER TABLE t ALTER COLUMN note int", "withheld");
    String counts = "SELECT COALESCE(row_count, -1) FROM sys.stats WHERE name = 's'";
    assertThat(Sql.rows(admin, counts)).containsExactly("-1");
    Sql.execute(admin, "DROP SECURITY POLICY p");
    assertThat(Sql.rows(admin, counts)).containsExactly("3");
  }

  @Test
  void noOtherChangeLiftsAPolicy() throws SQLException {
    Sql.execute(admin, "ALTER SECURITY POLICY p ALTER FILTER PREDICATE sec.listed(owner) ON t");
    for (String change :
        List.of(
            "DROP TABLE t",
            "RENAME OBJECT t TO u",
            "EXEC sp_rename 't.owner', 'o', 'COLUMN'",
            "ALTER TABLE t DROP COLUMN owner",
            "ALTER TABLE t ALTER COLUMN owner varchar(3)",
            "DROP FUNCTION sec.listed",
            "ALTER FUNCTION sec.listed(@owner sysname) RETURNS TABLE AS RETURN SELECT 1 AS ok",
            "DROP TABLE sec.access",
            "RENAME OBJECT sec.access TO other",
            "ALTER TABLE sec.access DROP COLUMN reader")) {
      assertFails(admin, change, "used by security policy p");
    }
    Sql.execute(
        admin,
        "CREATE TABLE dbo.access (reader varchar(9), owner varchar(9)); INSERT dbo.access VALUES ('ana', 'ben')");
    assertThat(Sql.rows(ana, "WITH access AS (SELECT 'ana' reader, 'ben' owner) " + IDS))
        .containsExactly("1", "3");
    assertFails(ana, "SELECT * FROM sec.access", "access");

    Sql.execute(
        admin,
        "ALTER SECURITY POLICY p DROP FILTER PREDICATE ON t; DROP TABLE sec.access",
        "ALTER SECURITY POLICY p ADD FILTER PREDICATE sec.listed(owner) ON t");
    assertThat(Sql.rows(ana, IDS)).containsExactly("2");
    Sql.execute(admin, "CREATE TABLE sec.access (reader varchar(9), owner varchar(9))");
    assertFails(ana, IDS, "now leads to a newer object");
  }

  @Test
  void aPolicyKeepsToItsOwnDatabase() throws SQLException {
    String other = database + "_other";
    Sql.execute(
        admin,
        "CREATE DATABASE %1$s COLLATE SQL_Latin1_General_CP1_CI_AS; USE %1$s; CREATE USER ben FOR LOGIN ana; CREATE ROLE auditors; ALTER ROLE auditors ADD MEMBER ben; CREATE TABLE u (owner varchar(9))"
            .formatted(other));
    assertThat(Sql.rows(ana, "SELECT COUNT(*) FROM t")).containsExactly("2");
    Sql.execute(ana, "USE " + other);
    assertThat(Sql.rows(ana, "SELECT id FROM %s.dbo.t".formatted(database)))
        .containsExactlyInAnyOrder("1", "3");
    assertFails(
        admin,
        "CREATE SECURITY POLICY q ADD FILTER PREDICATE %s.sec.own(owner) ON u".formatted(database),
        "its own database");
    Sql.execute(admin, "DROP DATABASE " + database);
  }

  @Test
  void anOpenTransactionDoesNotOutliveAPolicy() throws SQLException {
    Sql.execute(admin, "ALTER SECURITY POLICY p WITH (STATE = OFF)");
    Sql.execute(ana, "BEGIN TRAN");
    assertThat(Sql.rows(ana, IDS)).hasSize(3);
    Sql.execute(admin, "ALTER SECURITY POLICY p WITH (STATE = ON)");
    assertFails(ana, IDS, "changed after this transaction began");
    Sql.execute(ana, "ROLLBACK");
    assertThat(Sql.rows(ana, IDS)).hasSize(2);
  }

  @Test
  void aViewAnswersOnlyIfItHoldsWhatThePolicyNeeds() throws SQLException {
    Sql.execute(
        admin,
        "CREATE MATERIALIZED VIEW by_note AS SELECT note, COUNT(*) AS n FROM t GROUP BY note",
        "CREATE MATERIALIZED VIEW total AS SELECT COUNT(*) AS n FROM t");
    assertThat(Sql.rows(ana, "SELECT n FROM total")).containsExactly("2");
    assertThat(Sql.rows(ana, "SELECT note FROM by_note")).containsExactlyInAnyOrder("1", "3");
    assertThat(explain("SELECT * FROM by_note"))
        .contains(
            "dbo.by_note: not used: security policy p cannot be applied to it, as it does not hold owner");
    Sql.execute(
        admin,
        "CREATE MATERIALIZED VIEW both AS SELECT owner, note, COUNT(*) AS n FROM t GROUP BY owner, note");
    String query = "SELECT note, n FROM both WHERE CAST(note AS int) > 1";
    assertThat(Sql.rows(ana, query)).containsExactly("3|1");
    assertThat(explain(query)).contains("Barrier", "dbo.both: used", "rows withheld");
    String counts =
        "SELECT COALESCE(row_count, -1) FROM sys.materialized_views WHERE name = 'both'";
    assertThat(Sql.rows(admin, counts)).containsExactly("-1");
    Sql.execute(admin, "DROP SECURITY POLICY p");
    assertThat(Sql.rows(admin, counts)).containsExactly("3");
    assertThat(Sql.rows(ana, "SELECT n FROM total")).containsExactly("3");
    assertThat(explain("SELECT n FROM total")).contains("dbo.total: used");
  }

  @Test
  void aReaderCannotRunAViewOverHiddenRows() throws SQLException {
    Sql.execute(admin, "GRANT CREATE VIEW TO ana; GRANT ALTER, REFERENCES ON SCHEMA::dbo TO ana");
    String probe = "SELECT CAST(note AS int) AS n FROM t";
    assertFails(ana, "CREATE MATERIALIZED VIEW probe AS " + probe, "ALTER ANY SECURITY POLICY");
    Sql.execute(ana, "CREATE VIEW probe AS " + probe);
    assertFails(
        admin,
        "CREATE MATERIALIZED VIEW stored AS SELECT n FROM probe",
        "ALTER ANY SECURITY POLICY");
    assertFails(ana, "ALTER SECURITY POLICY p WITH (STATE = OFF)", "ALTER ANY SECURITY POLICY");
    assertThat(Sql.rows(ana, "SELECT n FROM probe")).containsExactlyInAnyOrder("1", "3");
  }

  private Postgres mountPostgres() throws SQLException {
    Postgres postgres = server == null ? Postgres.start() : server;
    server = postgres;
    Sql.execute(
        admin,
        """
        CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL pg WITH IDENTITY = '%s', SECRET = '%s';
        CREATE EXTERNAL DATA SOURCE pg WITH (LOCATION = 'postgresql://127.0.0.1:%s', CREDENTIAL = pg)
        """
            .formatted(postgres.user(), postgres.password(), postgres.port()));
    return postgres;
  }

  private Connection connect(String login) throws SQLException {
    return DriverManager.getConnection(gateway.jdbcUrl() + "/" + database, login, PASSWORD);
  }

  /** Of Ana's and Ben's requests. */
  private int count(String condition) throws SQLException {
    return Integer.parseInt(
        Sql.rows(
                admin,
                "SELECT COUNT(*) FROM sys.dm_pdw_exec_requests WHERE login_name IN ('ana', 'ben') AND "
                    + condition)
            .get(0));
  }

  private String explain(String query) throws SQLException {
    return String.join("\n", Sql.rows(ana, "EXPLAIN " + query));
  }

  private int changed(String change) throws SQLException {
    try (Statement statement = ana.createStatement()) {
      return statement.executeUpdate(change);
    }
  }

  /** Ana's rows, or her error. */
  private String outcome(String query) {
    try {
      return Sql.rows(ana, query).toString();
    } catch (SQLException e) {
      return e.getMessage();
    }
  }

  private static void assertFails(Connection session, String sql, String message) {
    assertThatThrownBy(() -> Sql.execute(session, sql), sql)
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(message);
  }
}
