package dev.sluice.sqltests.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.system.SystemView;
import dev.sluice.system.SystemViews;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What users can read and see. */
class AccessTest extends TwoUsers {
  @Test
  void aHiddenColumnCannotBeUsedAnywhere() throws SQLException {
    admin(
        "GRANT SELECT, DELETE, UPDATE (name) ON staff TO team; DENY SELECT ON OBJECT::dbo.staff (PAY) TO public");
    assertThat(Sql.rows(ana, "SELECT COUNT(*), MAX(name) FROM staff")).containsExactly("2|b");
    Sql.execute(ana, "UPDATE staff SET name = 'c' WHERE id = 1");
    refused(
        ana,
        "SELECT * FROM staff",
        "SELECT s.* FROM staff s",
        "SELECT id FROM staff WHERE pay > 1",
        "SELECT id FROM staff ORDER BY pay",
        "SELECT COUNT(*) FROM staff GROUP BY pay",
        "SELECT RANK() OVER (ORDER BY pay) FROM staff",
        "SELECT a.id FROM staff a JOIN staff b ON a.id = b.pay",
        "SELECT z FROM staff AS s (x, y, z)",
        "SELECT (SELECT s.pay) FROM staff s",
        "SELECT x FROM staff CROSS APPLY (SELECT pay AS x) a",
        "WITH c AS (SELECT * FROM staff) SELECT id FROM c",
        "SELECT a FROM staff PIVOT (MAX(id) FOR name IN (a)) p",
        "UPDATE staff SET id = 1",
        "UPDATE staff SET name = pay",
        "UPDATE s SET name = 'x' FROM staff s WHERE s.pay = 1",
        "WITH c AS (SELECT id AS name FROM staff) UPDATE c SET name = 1",
        "DELETE staff WHERE pay = 1",
        "MERGE staff USING (SELECT 1 AS x) s ON pay = x WHEN MATCHED THEN DELETE;",
        "MERGE staff USING (SELECT 1 AS x) s ON id = x WHEN MATCHED THEN UPDATE SET pay = 1;");
    assertThat(failure(ana, "SELECT nope FROM staff")).contains("id, name.");

    admin("EXEC sp_rename 'staff.pay', 'wage', 'COLUMN'");
    refused(ana, "SELECT wage FROM staff");
    admin(
        "GRANT SELECT (name) ON staff TO bob; ALTER TABLE staff DROP COLUMN name; ALTER TABLE staff ADD name int");
    refused(bob, "SELECT name FROM staff");
  }

  @Test
  void aDenialWinsAtEveryLevel() throws SQLException {
    admin("GRANT CONTROL ON SCHEMA::dbo TO ana; GRANT SELECT (id) ON staff TO ana");
    for (String on :
        List.of(
            "SELECT ON staff",
            "SELECT (id) ON staff",
            "CONTROL ON SCHEMA::dbo",
            "SELECT ON DATABASE::d" + databases)) {
      admin("DENY " + on + " TO team");
      refused(
          ana,
          "SELECT id FROM staff",
          "REVOKE " + on + " FROM team",
          "GRANT SELECT ON staff TO bob");
      admin("REVOKE " + on + " FROM team CASCADE");
      assertThat(Sql.rows(ana, "SELECT id FROM staff")).hasSize(2);
    }
    admin("GRANT SELECT ON staff TO bob");
    assertThat(failure(admin, "REVOKE SELECT (pay) ON staff FROM bob")).contains("Use DENY");
    assertThat(failure(admin, "GRANT SELECT ON staff TO bob WITH GRANT OPTION"))
        .contains("WITH GRANT OPTION");
    assertThat(failure(admin, "GRANT EXECUTE ON staff TO bob")).contains("no EXECUTE permission");
    assertThat(failure(admin, "GRANT TAKE OWNERSHIP ON staff TO bob")).contains("TAKE OWNERSHIP");
    admin("DROP TABLE staff; CREATE TABLE staff (id int)");
    refused(bob, "SELECT id FROM staff");
    admin("DROP USER ana");
    assertThat(Sql.rows(admin, "SELECT COUNT(*) FROM sys.database_permissions"))
        .containsExactly("0");
  }

  @Test
  void aRevokeHoldsForCachedAndPreparedStatementsAndInATransaction() throws SQLException {
    String query = "SELECT SUM(pay) FROM staff OPTION (LABEL = 'cached')";
    admin("GRANT SELECT ON staff TO ana");
    try (PreparedStatement prepared = ana.prepareStatement(query)) {
      for (int i = 0; i < 2; i++) {
        assertThat(Sql.rows(prepared.executeQuery())).containsExactly("15463");
      }
      assertThat(
              Sql.rows(
                  admin,
                  "SELECT result_cache_hit, plan_cache_hit FROM sys.dm_pdw_exec_requests WHERE label = 'cached'"))
          .endsWith("1|1");
      refused(bob, query);
      assertThatThrownBy(() -> bob.prepareStatement(query).getMetaData())
          .hasMessageContaining("denied");

      ana.setAutoCommit(false);
      assertThat(Sql.rows(prepared.executeQuery())).containsExactly("15463");
      admin("REVOKE SELECT ON staff FROM ana");
      assertThatThrownBy(prepared::executeQuery)
          .hasMessageContaining("SELECT permission was denied");
    }
    ana.rollback();

    admin("GRANT SELECT TO ana; DENY SELECT (pay) ON staff TO ana");
    Sql.execute(ana, "SELECT id FROM staff");
    admin("DROP TABLE staff");
    refused(ana, "SELECT pay FROM staff");
  }

  @Test
  void aViewOrFunctionReachesWhatItsAuthorMay() throws SQLException {
    admin(
        "CREATE VIEW names AS SELECT id, name FROM staff WHERE pay > 0",
        "GRANT SELECT, UPDATE (name) ON names TO bob; GRANT CREATE VIEW, CREATE FUNCTION TO ana; GRANT CONTROL ON SCHEMA::own TO ana");
    Sql.execute(bob, "UPDATE names SET name = 'c' WHERE id = 1");
    assertThat(Sql.rows(bob, "SELECT name FROM names")).containsExactlyInAnyOrder("b", "c");
    refused(
        bob,
        "SELECT name FROM staff",
        "DELETE names",
        "UPDATE names SET id = 3",
        "SELECT n.id FROM names n, staff s");

    String view = "CREATE VIEW own.v AS SELECT pay FROM staff";
    refused(ana, view);
    admin("GRANT SELECT ON staff TO ana");
    Sql.execute(
        ana,
        view,
        "CREATE FUNCTION own.f() RETURNS TABLE AS RETURN SELECT pay FROM staff",
        "GRANT SELECT ON SCHEMA::own TO bob");
    assertThat(Sql.rows(bob, "SELECT * FROM own.v UNION ALL SELECT * FROM own.f()")).hasSize(4);
    refused(ana, "UPDATE own.v SET pay = 0", "DELETE own.v");

    admin("REVOKE SELECT ON staff FROM ana");
    for (Connection reader : List.of(ana, bob, admin)) {
      refused(reader, "SELECT * FROM own.v", "SELECT * FROM own.f()");
    }
    assertThat(failure(bob, "SELECT * FROM own.v")).doesNotContain("staff");
    admin("ALTER VIEW own.v AS SELECT pay FROM staff");
    assertThat(Sql.rows(bob, "SELECT * FROM own.v")).hasSize(2);
    refused(ana, "ALTER VIEW own.v AS SELECT name FROM staff");
  }

  @Test
  void aResultNamesTheViewOrFunctionAndNotTheTableBehindIt() throws SQLException {
    admin(
        "CREATE VIEW own.v AS SELECT pay AS wage FROM staff",
        "CREATE FUNCTION own.f() RETURNS TABLE AS RETURN SELECT pay AS wage FROM staff",
        "GRANT SELECT ON SCHEMA::own TO bob");
    for (String source : List.of("v", "f()")) {
      try (PreparedStatement query = bob.prepareStatement("SELECT wage FROM own." + source);
          ResultSet rows = query.executeQuery()) {
        ResultSetMetaData wage = rows.getMetaData();
        assertThat(List.of(wage.getSchemaName(1), wage.getTableName(1), wage.getColumnName(1)))
            .containsExactly("own", source.replace("()", ""), "wage");
      }
    }
  }

  @Test
  void aProcedureLendsItsAuthorsRightsButNotToDynamicSql() throws SQLException {
    admin(
        "CREATE PROCEDURE total AS SELECT SUM(pay) FROM staff",
        "CREATE PROCEDURE run @sql nvarchar(99) AS EXEC (@sql)",
        "CREATE PROCEDURE wipe AS DROP TABLE staff",
        "GRANT EXEC ON SCHEMA::dbo TO ana; GRANT CREATE PROCEDURE TO ana; GRANT CONTROL ON SCHEMA::own TO ana");
    assertThat(Sql.rows(ana, "EXEC total")).containsExactly("15463");
    refused(ana, "EXEC run 'SELECT pay FROM staff'", "EXEC wipe");
    refused(bob, "EXEC total");

    for (String body :
        List.of(
            "SELECT pay FROM staff",
            "EXEC ('SELECT pay FROM staff')",
            "EXEC dbo.run 'SELECT pay FROM staff'",
            "GRANT CONTROL TO ana",
            "KILL 'SID1'",
            "ALTER ROLE db_owner ADD MEMBER ana")) {
      Sql.execute(ana, "CREATE OR ALTER PROCEDURE own.p AS " + body);
      refused(ana, "EXEC own.p");
      refused(admin, "EXEC own.p");
    }
    Sql.execute(
        ana,
        "ALTER PROCEDURE own.p AS SELECT name FROM sys.tables UNION SELECT login_name FROM sys.dm_pdw_exec_requests");
    assertThat(Sql.rows(admin, "EXEC own.p")).containsExactly("ana");
  }

  @Test
  void aMaterializedViewAnswersThoseWhoMayNotSeeIt() throws SQLException {
    admin(
        "CREATE MATERIALIZED VIEW totals AS SELECT name, SUM(pay) AS s FROM staff GROUP BY name",
        "GRANT SELECT ON staff TO ana; GRANT SHOWPLAN TO public");
    String query = "SELECT SUM(pay) FROM staff OPTION (LABEL = 'unnamed')";
    String used = "SELECT materialized_view FROM sys.dm_pdw_exec_requests WHERE label = 'unnamed'";
    assertThat(Sql.rows(ana, query)).containsExactly("15463");
    assertThat(Sql.rows(admin, used)).containsExactly("dbo.totals");
    assertThat(Sql.rows(ana, used)).containsExactly("(hidden)");
    assertThat(Sql.rows(ana, "EXPLAIN " + query).toString())
        .contains("a hidden view")
        .doesNotContain("totals");
    refused(ana, "SELECT * FROM totals");

    admin("GRANT SELECT ON totals TO bob");
    refused(bob, "EXPLAIN SELECT * FROM totals");
    admin("GRANT VIEW DEFINITION ON totals TO bob");
    assertThat(Sql.rows(bob, "EXPLAIN SELECT * FROM totals")).isNotEmpty();
  }

  @Test
  void onlyWhoMayAlterATableMayLetItsRowsGoStale() throws SQLException {
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + lake + "/shop.db")) {
      Sql.execute(shop, "CREATE TABLE item (a int)");
    }
    admin(
        "CREATE EXTERNAL DATA SOURCE shop WITH (LOCATION = 'sqlite://%s/shop.db')".formatted(lake),
        "CREATE EXTERNAL TABLE item WITH (DATA_SOURCE = shop, LOCATION = 'main.item')",
        "GRANT SELECT, REFERENCES, CREATE VIEW TO ana; GRANT CONTROL ON SCHEMA::own TO ana");
    String create =
        "CREATE MATERIALIZED VIEW own.m WITH (MAX_STALENESS = '5 minutes') AS SELECT a FROM item";
    refused(ana, create);
    admin("GRANT ALTER TO ana");
    Sql.execute(ana, create);
  }

  @Test
  void noSystemViewTellsOfWhatTheUserMayNotSee() throws IOException, SQLException {
    Files.writeString(lake.resolve("secret.csv"), "1,5\n2,secret\n");
    admin(
        """
        CREATE DATABASE secret_db; CREATE ROLE secret_role; CREATE USER secret_user WITHOUT LOGIN;
        CREATE LOGIN secret_login WITH PASSWORD = 'x'; CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL secret_key WITH IDENTITY = 'secret';
        CREATE CREDENTIAL [s3://store.invalid/secret] WITH IDENTITY = 'S3 Access Key', SECRET = 'a:b';
        CREATE EXTERNAL DATA SOURCE secret_source WITH (LOCATION = 'file:///secret');
        CREATE EXTERNAL FILE FORMAT secret_format WITH (FORMAT_TYPE = PARQUET);
        CREATE TABLE secret_table (a int PRIMARY KEY); CREATE STATISTICS secret_stats ON secret_table (a);
        CREATE TABLE #secret (a int); ALTER TABLE staff ADD secret_column int;
        CREATE EXTERNAL TABLE secret_files (a int, b int)
          WITH (LOCATION = 'secret.csv', DATA_SOURCE = lake, FILE_FORMAT = csv, REJECT_VALUE = 9);
        SELECT * FROM secret_files
        """,
        "CREATE SCHEMA secret_schema",
        "CREATE MATERIALIZED VIEW secret_view AS SELECT a FROM secret_table",
        "CREATE VIEW shown AS SELECT a FROM secret_table",
        "CREATE PROCEDURE listed AS SELECT a FROM secret_table",
        "CREATE FUNCTION secret_function() RETURNS TABLE AS RETURN SELECT 1 AS a",
        "CREATE SECURITY POLICY secret_policy ADD FILTER PREDICATE dbo.secret_function() ON dbo.staff",
        "GRANT SELECT (id) ON staff TO ana; GRANT SELECT ON shown TO team; GRANT EXECUTE ON listed TO ana; GRANT SELECT ON secret_table TO bob");
    Sql.execute(ana, "EXEC listed");
    for (SystemView view : SystemViews.all()) {
      String query = "SELECT * FROM %s.%s".formatted(view.schema(), view.name());
      assertThat(Sql.rows(ana, query)).as(query).noneMatch(row -> row.contains("secret"));
    }
    assertThat(Sql.rows(ana, "SELECT TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS"))
        .containsExactly("staff|id", "shown|a");
    assertThat(
            Sql.rows(ana, "SELECT permission_name, minor_id, state FROM sys.database_permissions"))
        .containsExactly("SELECT|1|G", "SELECT|0|G", "EXECUTE|0|G");
    String ids =
        Sql.rows(admin, "SELECT CONCAT('OBJECT_NAME(', OBJECT_ID('secret_table'), ')')").get(0);
    assertThat(
            Sql.rows(
                ana,
                "SELECT OBJECT_ID('secret_table'), DB_ID('secret_db'), SCHEMA_ID('secret_schema'), "
                    + ids))
        .containsExactly("NULL|NULL|NULL|NULL");
    assertThat(
            Sql.rows(
                ana,
                "SELECT HAS_PERMS_BY_NAME('dbo.staff', 'OBJECT', 'SELECT', 'id', 'COLUMN'), HAS_PERMS_BY_NAME('staff', 'OBJECT', 'SELECT'), HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'CONTROL')"))
        .containsExactly("1|0|0");

    admin("GRANT VIEW DATABASE STATE TO ana; GRANT VIEW DEFINITION ON shown TO ana");
    assertThat(Sql.rows(ana, "SELECT DISTINCT login_name FROM sys.dm_pdw_exec_requests"))
        .contains("admin");
    assertThat(Sql.rows(ana, "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS"))
        .containsExactly("SELECT a FROM secret_table");
    admin("DROP CREDENTIAL [s3://store.invalid/secret]");
  }

  @Test
  void noMessageQuotesAHiddenValue() throws IOException, SQLException {
    Files.writeString(lake.resolve("a.csv"), "1,5\n2,x7731\n");
    String table =
        "CREATE EXTERNAL TABLE %s (a int, b int) WITH (LOCATION = 'a.csv', DATA_SOURCE = lake, FILE_FORMAT = csv, REJECT_VALUE = %s)";
    admin(
        table.formatted("strict", 0),
        table.formatted("lax", 9),
        "CREATE VIEW few AS SELECT a FROM strict",
        "CREATE TABLE pairs (a int, b int, UNIQUE (a, b)); INSERT pairs VALUES (1, 7731), (2, 7731)",
        "GRANT SELECT (a) ON strict TO ana; GRANT SELECT (a) ON lax TO ana; GRANT SELECT ON few TO ana; GRANT UPDATE ON pairs TO ana");
    for (String sql :
        List.of("SELECT a FROM strict", "SELECT a FROM few", "UPDATE pairs SET a = 1")) {
      assertThat(failure(admin, sql)).contains("7731");
      assertThat(failure(ana, sql)).contains("withheld").doesNotContain("7731");
    }
    // The second is answered from the first one's cached result.
    for (Connection reader : List.of(admin, ana)) {
      try (Statement statement = reader.createStatement()) {
        assertThat(Sql.rows(statement.executeQuery("SELECT a FROM lax"))).containsExactly("1");
        assertThat(statement.getWarnings().getMessage().contains("withheld"))
            .isEqualTo(reader.equals(ana));
      }
    }
    assertThat(Sql.rows(ana, "SELECT * FROM sys.rejected_rows"))
        .isNotEmpty()
        .noneMatch(row -> row.contains("7731"));
  }
}
