package dev.sluice.sqltests.logins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrincipalsTest {
  private static final String PASSWORD = "Tr0ub4dor-horse";
  private static final String WITH = " WITH PASSWORD = '" + PASSWORD + "'";
  private static final String FAILED = "Login failed. Check the user name and the password.";
  private static final String WHO = "SELECT SUSER_SNAME(), USER_NAME(), DB_NAME()";

  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException, SQLException {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE USER kept" + WITH,
        "CREATE LOGIN wide" + WITH,
        "CREATE USER wide",
        "CREATE ROLE lower_role; CREATE ROLE upper_role; ALTER ROLE upper_role ADD MEMBER lower_role");
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  private static List<String> as(String login, String query) throws SQLException {
    try (Connection connection = gateway.connectAs(login, PASSWORD)) {
      return Sql.rows(connection, query);
    }
  }

  @Test
  void aUserWithAPasswordConnectsToItsDatabaseAndGoesWithIt() throws SQLException {
    gateway.execute(
        "CREATE DATABASE home",
        "USE home",
        "CREATE SCHEMA mine",
        "CREATE USER Ida" + WITH + ", DEFAULT_SCHEMA = mine");
    gateway.restart();

    assertThat(as("IDA", WHO + ", SCHEMA_NAME(), SYSTEM_USER, SESSION_USER, USER"))
        .containsExactly("Ida|Ida|home|mine|Ida|Ida|Ida");
    assertThat(gateway.rows(WHO)).containsExactly("admin|dbo|sluice");
    assertThatThrownBy(() -> as("ida", "USE sluice"))
        .hasMessageContaining("sluice")
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42501"));

    gateway.execute("DROP DATABASE home");
    assertThatThrownBy(() -> as("ida", WHO)).hasMessage(FAILED);
  }

  @Test
  void aLoginIsAnotherUserInEachDatabase() throws SQLException {
    gateway.execute("CREATE DATABASE other", "CREATE LOGIN bo" + WITH + ", CHECK_POLICY = OFF");
    assertThat(as("bo", WHO)).containsExactly("bo|NULL|master");

    gateway.execute(
        "CREATE USER bo_here FOR LOGIN bo", "USE other", "CREATE USER bo_there FROM LOGIN bo");
    assertThat(as("bo", WHO)).containsExactly("bo|bo_here|sluice");

    gateway.execute("ALTER LOGIN bo WITH DEFAULT_DATABASE = other");
    assertThat(as("bo", WHO)).containsExactly("bo|bo_there|other");
  }

  @Test
  void membershipIsNestedAndHoldsFromTheNextStatement() throws SQLException {
    String query =
        "SELECT IS_ROLEMEMBER('UPPER_role'), IS_MEMBER('lower_role'), IS_ROLEMEMBER('public'), IS_ROLEMEMBER('db_owner'), IS_ROLEMEMBER('none'), IS_SRVROLEMEMBER('sysadmin')";
    gateway.execute("CREATE LOGIN cy" + WITH, "CREATE USER cy");
    try (Connection cy = gateway.connectAs("cy", PASSWORD)) {
      cy.setAutoCommit(false);
      assertThat(Sql.rows(cy, query)).containsExactly("0|0|1|0|NULL|0");

      gateway.execute("EXEC sp_addrolemember 'lower_role', 'cy'");
      assertThat(Sql.rows(cy, query)).containsExactly("1|1|1|0|NULL|0");
      assertThat(
              Sql.rows(
                  cy,
                  "SELECT r FROM (VALUES ('upper_role'), ('db_owner')) v(r) WHERE IS_MEMBER(r) = 1"))
          .containsExactly("upper_role");
      assertThat(
              gateway.rows(
                  "SELECT IS_ROLEMEMBER('upper_role', 'cy'), IS_ROLEMEMBER('upper_role', 'kept'), USER_NAME(USER_ID('CY'))"))
          .containsExactly("1|0|cy");
      assertThat(as("kept", "SELECT IS_ROLEMEMBER('upper_role', 'cy'), USER_ID('cy')"))
          .containsExactly("NULL|NULL");

      gateway.execute(
          "ALTER ROLE lower_role DROP MEMBER cy", "ALTER SERVER ROLE sysadmin ADD MEMBER cy");
      assertThat(Sql.rows(cy, query)).containsExactly("0|0|1|1|NULL|1");

      gateway.execute("EXEC sp_dropsrvrolemember 'cy', 'sysadmin'");
      assertThat(Sql.rows(cy, query)).containsExactly("0|0|1|0|NULL|0");
    }
  }

  @Test
  void aNewLoginInheritsNothingFromOneOfItsName() throws SQLException {
    gateway.execute(
        "CREATE LOGIN di" + WITH, "CREATE USER di", "ALTER SERVER ROLE sysadmin ADD MEMBER di");
    try (Connection old = gateway.connectAs("di", PASSWORD)) {
      gateway.execute("DROP LOGIN di", "CREATE LOGIN di" + WITH);

      assertThatThrownBy(() -> Sql.rows(old, "SELECT 1"))
          .hasMessageContaining("dropped or disabled");
    }
    assertThat(as("di", WHO + ", IS_SRVROLEMEMBER('sysadmin')"))
        .containsExactly("di|NULL|master|0");

    gateway.execute("ALTER USER di WITH LOGIN = di, NAME = diana");
    assertThat(as("di", WHO)).containsExactly("di|diana|sluice");
  }

  @Test
  void aDisabledLoginStopsInTheMiddleOfAScript() throws SQLException {
    gateway.execute("CREATE LOGIN ed" + WITH, "ALTER SERVER ROLE sysadmin ADD MEMBER ed");
    try (Connection ed = gateway.connectAs("ed", PASSWORD)) {
      assertThatThrownBy(() -> Sql.execute(ed, "ALTER LOGIN ed DISABLE; ALTER LOGIN ed ENABLE"))
          .hasMessageContaining("dropped or disabled");
    }
    assertThatThrownBy(() -> as("ed", WHO)).hasMessage(FAILED);

    gateway.execute("ALTER LOGIN ed ENABLE");
    assertThat(as("ed", WHO)).containsExactly("ed|dbo|sluice");
  }

  @Test
  void aUserChangesTheirOwnPasswordOnlyAndWithTheOldOne() throws SQLException {
    String change = " WITH PASSWORD = 'second-Tr0ub4dor' OLD_PASSWORD = '%s'";
    gateway.execute("CREATE USER flo" + WITH);
    try (Connection flo = gateway.connectAs("flo", PASSWORD)) {
      for (String refused :
          List.of(
              "ALTER USER flo" + WITH,
              "ALTER USER flo" + change.formatted("wrong-Tr0ub4dor"),
              "ALTER USER kept" + change.formatted(PASSWORD),
              "ALTER LOGIN wide" + change.formatted(PASSWORD),
              "CREATE USER friend" + WITH,
              "ALTER ROLE db_owner ADD MEMBER flo")) {
        assertThatThrownBy(() -> Sql.execute(flo, refused), refused)
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42501"));
      }
      Sql.execute(flo, "ALTER USER flo" + change.formatted(PASSWORD));
    }

    assertThatThrownBy(() -> as("flo", WHO)).hasMessage(FAILED);
    gateway.connectAs("flo", "second-Tr0ub4dor").close();
    assertThat(gateway.rows("SELECT command FROM sys.dm_pdw_exec_requests"))
        .anyMatch(text -> text.contains("OLD_PASSWORD = '***'"))
        .noneMatch(text -> text.contains("Tr0ub4dor"));
  }

  @Test
  void viewsShowAUserOnlyThemselvesAndTheirRoles() throws SQLException {
    String members =
        """
        SELECT r.name, m.name, m.type_desc, m.authentication_type_desc FROM sys.database_role_members
        JOIN sys.database_principals r ON r.principal_id = role_principal_id
        JOIN sys.database_principals m ON m.principal_id = member_principal_id
        """;
    String logins = "SELECT name, type, is_disabled FROM sys.server_principals";
    gateway.execute(
        "CREATE USER gus" + WITH,
        "CREATE USER hal FROM EXTERNAL PROVIDER",
        "ALTER LOGIN hal DISABLE",
        "ALTER ROLE db_datareader ADD MEMBER gus",
        "ALTER ROLE db_datareader ADD MEMBER hal");

    assertThat(gateway.rows(members))
        .contains(
            "db_datareader|gus|SQL_USER|DATABASE",
            "db_datareader|hal|EXTERNAL_USER|EXTERNAL",
            "upper_role|lower_role|DATABASE_ROLE|NONE");
    assertThat(gateway.rows(logins)).contains("admin|S|0", "gus|S|0", "hal|E|1");
    assertThat(
            gateway.rows(
                "SELECT name FROM sys.server_principals JOIN sys.server_role_members ON principal_id = member_principal_id"))
        .contains("admin")
        .doesNotContain("gus");
    assertThat(as("gus", members))
        .containsExactlyInAnyOrder(
            "db_owner|dbo|SQL_USER|INSTANCE", "db_datareader|gus|SQL_USER|DATABASE");
    assertThat(as("gus", logins))
        .containsExactlyInAnyOrder("sysadmin|R|0", "public|R|0", "gus|S|0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DROP LOGIN admin | cannot be dropped
          ALTER LOGIN Admin DISABLE | cannot be disabled
          ALTER SERVER ROLE sysadmin DROP MEMBER admin | cannot be taken out
          CREATE LOGIN [System] WITH PASSWORD = 'Tr0ub4dor' | built in
          CREATE USER [system] WITH PASSWORD = 'Tr0ub4dor' | built in
          CREATE USER [system] FROM EXTERNAL PROVIDER | built in
          CREATE USER DBO WITHOUT LOGIN | built in
          CREATE ROLE db_owner | built in
          DROP ROLE db_owner | built in
          ALTER ROLE [public] ADD MEMBER kept | built in
          ALTER USER wide WITH NAME = dbo | built in
          CREATE USER [kept ] WITHOUT LOGIN | end with a blank
          CREATE ROLE KEPT | user kept already exists
          CREATE USER twice FOR LOGIN wide | already the user wide
          CREATE USER boss FOR LOGIN admin | already the user dbo
          CREATE USER nobody | There is no login 'nobody'
          ALTER SERVER ROLE sysadmin ADD MEMBER kept | is that user alone
          USE master; CREATE USER kept FOR LOGIN kept | is that user alone
          ALTER USER wide WITH PASSWORD = 'Tr0ub4dor' | PASSWORD is not an option
          ALTER ROLE lower_role ADD MEMBER upper_role | member of itself
          ALTER ROLE lower_role ADD MEMBER lower_role | member of itself
          DROP ROLE upper_role | lower_role is a member
          ALTER SERVER ROLE dbcreator ADD MEMBER wide | not supported
          CREATE LOGIN x FROM WINDOWS | not supported
          CREATE LOGIN x | needs the option PASSWORD
          CREATE LOGIN x WITH PASSWORD = '' | is empty
          CREATE LOGIN x WITH PASSWORD = Tr0ub4dor | text in quotes
          CREATE LOGIN x WITH PASSWORD = 'Tr0ub4dor' MUST_CHANGE | MUST_CHANGE is not supported
          CREATE LOGIN x WITH PASSWORD = 'Tr0ub4dor', CHECK_POLICY = ON | CHECK_POLICY = ON is not supported
          CREATE LOGIN x WITH PASSWORD = 'it's Tr0ub4dor' | line 1
          CREATE LOGIN x PASSWORD 'Tr0ub4dor' | line 1
          """)
  void refuses(String statement, String message) {
    assertThatThrownBy(() -> gateway.execute(statement))
        .hasMessageContaining(message)
        .hasMessageNotContaining("Tr0ub4dor");
  }
}
