package dev.sluice.sqltests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Adds what holds for a source with a login. */
abstract class ServerDefinitionContract extends DatabaseDefinitionContract {
  private static final String OPTIONS = "SSLMode=disable;Max Pool Size=3";

  DatabaseServer server;

  @Override
  void stopSource() {
    // There is none when the product is not installed.
    if (server != null) {
      server.close();
    }
  }

  @Override
  void inSource(String... statements) {
    server.execute(statements);
  }

  @Override
  void createDataSource() throws SQLException {
    execute(
        "CREATE MASTER KEY",
        credential("CREATE", server.password()),
        "CREATE EXTERNAL DATA SOURCE src WITH (LOCATION = '%s', CREDENTIAL = login)"
            .formatted(server.location()));
  }

  @Test
  void secretsAreInNoViewErrorOrFile() throws IOException, SQLException {
    String wrong = "Wrong-password-71";
    String[] secrets = {server.password(), wrong, OPTIONS};
    execute(
        "ALTER EXTERNAL DATA SOURCE src SET CONNECTION_OPTIONS = '%s'".formatted(OPTIONS),
        credential("ALTER", wrong));
    assertThatThrownBy(this::mount).hasMessageContaining("src").hasMessageNotContainingAny(secrets);
    execute(credential("ALTER", server.password()));
    mount();

    assertThat(rows("SELECT connection_options FROM sys.external_data_sources"))
        .containsExactly("(encrypted)");
    List<String> views =
        rows(
            "SELECT TABLE_SCHEM + '.' + TABLE_NAME FROM sys.jdbc_tables WHERE TABLE_TYPE = 'SYSTEM VIEW' AND TABLE_CAT = 'master'");
    assertThat(views).contains("sys.dm_pdw_exec_requests");
    for (String view : views) {
      assertThat(rows("SELECT * FROM " + view).toString()).as(view).doesNotContain(secrets);
    }
    StringBuilder stored = new StringBuilder();
    try (Stream<Path> files = Files.walk(gateway.dataFolder())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        stored.append(Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(stored.indexOf(server.location())).as("what is no secret can be found").isPositive();
    assertThat(secrets).noneMatch(secret -> stored.indexOf(secret) >= 0);
  }

  @Test
  void theLoginAndOptionsOutliveTheirMasterKey() throws SQLException {
    execute(
        "ALTER EXTERNAL DATA SOURCE src SET CONNECTION_OPTIONS = '%s'".formatted(OPTIONS),
        "ALTER EXTERNAL DATA SOURCE src SET PUSHDOWN = OFF",
        "ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'Another-key-5'");
    mount();
    String shown = "SELECT pushdown, connection_options FROM sys.external_data_sources";
    assertThat(rows(shown)).containsExactly("OFF|(encrypted)");
    assertFails("ALTER EXTERNAL DATA SOURCE src SET LOCATION = 'sqlite:///a.db'", "SSLMode");
    execute("ALTER EXTERNAL DATA SOURCE src SET CONNECTION_OPTIONS = ''");
    assertThat(rows(shown)).containsExactly("OFF|NULL");
  }

  @Test
  void tablesThatDifferOnlyInCaseAreLeftOutAndCanBeNamedExactly() throws SQLException {
    String upper = quote("Twin");
    inSource("CREATE TABLE twin (lower_one int)", "CREATE TABLE " + upper + " (upper_one int)");
    try {
      assertThat(mount()).singleElement().asString().contains("Twin and twin differ only in case");
      assertThat(tables()).containsExactly("items", "notes", "orders");
      execute(table("a (lower_one int)", "twin"), table("b (upper_one int)", "Twin"));
    } finally {
      inSource("DROP TABLE twin", "DROP TABLE " + upper);
    }
  }

  @Test
  void aFailedRefreshKeepsTheTables() throws SQLException {
    mount();
    execute(credential("ALTER", "no longer right"));
    assertFails("ALTER EXTERNAL SCHEMA shop REFRESH", "src");
    assertThat(tables()).containsExactly("items", "notes", "orders");
  }

  /** A name as the source's own SQL quotes it. */
  abstract String quote(String name);

  private String credential(String verb, String password) {
    return "%s DATABASE SCOPED CREDENTIAL login WITH IDENTITY = '%s', SECRET = %s"
        .formatted(verb, server.user(), Sql.literal(password));
  }
}
