package dev.sluice.sqltests.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every kind of statement in statements.txt, against every permission and fixed role. */
class PermissionTableTest {
  private static final String PASSWORD = "Test-ana-51c7";
  private static final List<String> PERMISSIONS =
      Stream.of(Permission.values()).map(Permission::sql).toList();

  /** What each includes besides itself, as docs/security.md says. */
  private static final Map<String, List<String>> INCLUDES =
      Map.of(
          "CONTROL", PERMISSIONS,
          "ALTER",
              list(
                  "CREATE TABLE, CREATE VIEW, CREATE PROCEDURE, CREATE FUNCTION, ALTER ANY SCHEMA, ALTER ANY EXTERNAL DATA SOURCE, ALTER ANY EXTERNAL FILE FORMAT"),
          "ALTER ANY SCHEMA", list("CREATE SCHEMA"),
          "ADMINISTER BULK OPERATIONS", list("ADMINISTER DATABASE BULK OPERATIONS"),
          "db_owner", list("CONTROL, db_securityadmin"),
          "db_ddladmin",
              list(
                  "CREATE TABLE, CREATE VIEW, CREATE PROCEDURE, CREATE FUNCTION, ALTER ANY SCHEMA"),
          "db_datareader", list("SELECT"),
          "db_datawriter", list("INSERT, UPDATE, DELETE"));

  private record Row(String sql, boolean undoable, List<String> needs) {}

  private static TestGateway gateway;
  private static Connection admin;
  private static Connection ana;
  private static List<Row> rows;

  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException, SQLException {
    gateway = TestGateway.start();
    String lake = gateway.lake().toString();
    Files.writeString(gateway.lake().resolve("a.csv"), "1\n");
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + lake + "/shop.db")) {
      Sql.execute(shop, "CREATE TABLE item (a int)");
    }
    admin = gateway.connect();
    Sql.execute(
        admin,
        """
        CREATE LOGIN ana WITH PASSWORD = '%s'; CREATE USER ana FOR LOGIN ana;
        CREATE USER nobody WITHOUT LOGIN; CREATE ROLE team; CREATE DATABASE other;
        CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'Key-password-1';
        CREATE DATABASE SCOPED CREDENTIAL spare WITH IDENTITY = 'x';
        CREATE DATABASE SCOPED CREDENTIAL used WITH IDENTITY = 'x';
        CREATE CREDENTIAL [s3://store.invalid/b] WITH IDENTITY = 'S3 Access Key', SECRET = 'a:b';
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'file://%2$s');
        CREATE EXTERNAL DATA SOURCE spare WITH (LOCATION = 'file://%2$s');
        CREATE EXTERNAL DATA SOURCE locked WITH (LOCATION = 'file://%2$s', CREDENTIAL = used);
        CREATE EXTERNAL DATA SOURCE shop WITH (LOCATION = 'sqlite://%2$s/shop.db');
        CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = shop, LOCATION = 'main');
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT);
        CREATE EXTERNAL FILE FORMAT spare WITH (FORMAT_TYPE = PARQUET);
        CREATE EXTERNAL TABLE e (a int) WITH (LOCATION = 'a.csv', DATA_SOURCE = lake, FILE_FORMAT = csv);
        CREATE TABLE t (id int IDENTITY, a int); INSERT t VALUES (1);
        CREATE TABLE k (a int PRIMARY KEY, b int); CREATE STATISTICS st ON k (a)
        """
            .formatted(PASSWORD, lake),
        "CREATE SCHEMA empty",
        "CREATE VIEW v AS SELECT a FROM t",
        "CREATE MATERIALIZED VIEW m AS SELECT MAX(a) AS a FROM t",
        "CREATE PROCEDURE p AS SELECT a FROM t",
        "CREATE FUNCTION f(@a int) RETURNS TABLE AS RETURN SELECT a FROM t",
        "CREATE FUNCTION anyone() RETURNS TABLE AS RETURN SELECT 1 AS a",
        "CREATE TABLE guarded (a int); CREATE SECURITY POLICY sp ADD FILTER PREDICATE dbo.anyone() ON dbo.guarded");
    ana = gateway.connectAs("ana", PASSWORD);
    ana.setAutoCommit(false);
    rows =
        Resources.readLines(PermissionTableTest.class.getResource("statements.txt"), UTF_8).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> Splitter.on(" =>").splitToList(line.replace("{lake}", lake)))
            .map(
                parts ->
                    new Row(
                        parts.get(0).replaceFirst("^!", ""),
                        !parts.get(0).startsWith("!"),
                        list(parts.get(1))))
            .toList();
  }

  @AfterAll
  static void stop() throws IOException, SQLException {
    ana.close();
    admin.close();
    gateway.close();
  }

  @Test
  void everyKindOfStatementHasARow() {
    Set<Class<?>> covered =
        rows.stream()
            .flatMap(row -> Control.flatten(TSqlParser.parse(row.sql()).statements()).stream())
            .map(parsed -> parsed.statement().getClass())
            .collect(Collectors.toSet());
    // No text parses to these: system procedures stand for them.
    covered.addAll(
        List.of(
            Control.DescribeResult.class, Statement.ListFiles.class, Statement.DraftTable.class));
    assertThat(kinds(Statement.class)).isSubsetOf(covered);
  }

  @Test
  void whatARowListsIsEnough() throws SQLException {
    for (List<String> needs : rows.stream().map(Row::needs).distinct().toList()) {
      if (!needs.contains("sysadmin")) {
        holding(needs, () -> run(row -> row.needs().equals(needs), true, "with " + needs));
      }
    }
    assertThat(faults).isEmpty();
  }

  @Test
  void eachPermissionAndRoleAloneAllowsJustWhatItIncludes() throws SQLException {
    run(row -> !row.needs().isEmpty(), false, "with nothing");
    List<String> roles =
        list("db_owner, db_securityadmin, db_ddladmin, db_datareader, db_datawriter");
    for (String held : Stream.concat(PERMISSIONS.stream(), roles.stream()).toList()) {
      Predicate<Row> allowed =
          row ->
              included(held).containsAll(row.needs())
                  || (held.equals("db_securityadmin")
                      && row.sql().matches("(GRANT|DENY|REVOKE) .*")
                      && !row.needs().contains("sysadmin"));
      holding(
          List.of(held),
          () -> {
            run(allowed.and(row -> !row.needs().isEmpty()), true, "with " + held);
            run(allowed.negate(), false, "with " + held);
          });
    }
    assertThat(faults).isEmpty();
  }

  @Test
  void aDenialOfAnyNeedOutweighsOwningTheDatabase() throws SQLException {
    for (String denied : PERMISSIONS) {
      holding(
          List.of("db_owner"),
          () -> {
            Sql.execute(admin, "DENY " + denied + " TO public");
            run(
                row -> row.needs().stream().anyMatch(included(denied)::contains),
                false,
                "denied " + denied);
            Sql.execute(admin, "REVOKE " + denied + " FROM public");
          });
    }
    assertThat(faults).isEmpty();
  }

  private interface Step {
    void run() throws SQLException;
  }

  private static void holding(List<String> held, Step step) throws SQLException {
    for (String each : held) {
      Sql.execute(
          admin,
          (each.startsWith("db_") ? "ALTER ROLE %s ADD MEMBER ana" : "GRANT %s TO ana")
              .formatted(each));
    }
    step.run();
    for (String each : held) {
      Sql.execute(
          admin,
          (each.startsWith("db_") ? "ALTER ROLE %s DROP MEMBER ana" : "REVOKE %s FROM ana")
              .formatted(each));
    }
  }

  private void run(Predicate<Row> which, boolean allowed, String when) throws SQLException {
    for (Row row :
        rows.stream().filter(which).filter(each -> each.undoable() || !allowed).toList()) {
      try {
        Sql.execute(ana, row.sql());
        if (!allowed) {
          faults.add(row.sql() + " ran " + when);
        }
      } catch (SQLException e) {
        if (allowed || !e.getSQLState().equals("42501")) {
          faults.add(row.sql() + " failed " + when + ": " + e.getMessage());
        }
      }
      ana.rollback();
    }
  }

  private static List<String> included(String held) {
    return Stream.concat(
            Stream.of(held),
            INCLUDES.getOrDefault(held, List.of()).stream()
                .filter(each -> !each.equals(held))
                .flatMap(each -> included(each).stream()))
        .toList();
  }

  private static Stream<Class<?>> kinds(Class<?> type) {
    return type.isInterface()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(PermissionTableTest::kinds)
        : Stream.of(type);
  }

  private static List<String> list(String text) {
    return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
  }
}
