package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SqliteDefinitionTest extends DatabaseDefinitionContract {
  private Path file;
  private Connection source;

  @Override
  void startSource() throws SQLException {
    file = gateway.lake().resolve("shop.db");
    source = DriverManager.getConnection("jdbc:sqlite:" + file);
  }

  @Override
  void stopSource() throws SQLException {
    source.close();
  }

  @Override
  void inSource(String... statements) throws SQLException {
    Sql.execute(source, statements);
  }

  @Override
  void createDataSource() throws SQLException {
    execute(
        "CREATE EXTERNAL DATA SOURCE src WITH (LOCATION = %s)"
            .formatted(Sql.literal("sqlite://" + file)));
  }

  @Override
  String schemaLocation() {
    return "main";
  }

  @Test
  void onlyConnectionOptionsNeedAMasterKey() {
    assertFails(
        "ALTER EXTERNAL DATA SOURCE src SET CONNECTION_OPTIONS = 'Max Pool Size=2'",
        "CREATE MASTER KEY");
  }

  @Test
  void aFileOutsideTheAllowedFoldersIsNotOpened() throws IOException, SQLException {
    Path outside = Files.copy(file, gateway.lake().resolveSibling("outside.db"));
    execute("ALTER EXTERNAL DATA SOURCE src SET LOCATION = " + Sql.literal("sqlite://" + outside));
    assertThatThrownBy(this::mount).hasMessageContaining("--allow-dir");
  }

  @Test
  void tablesThatReferToEachOtherAreMountedAndDropped() throws SQLException {
    inSource(
        "CREATE TABLE hen (id int PRIMARY KEY, egg int REFERENCES EGG)",
        "CREATE TABLE egg (id int PRIMARY KEY, hen int REFERENCES hen (id))");
    try {
      mount();
      String keys =
          "SELECT FKTABLE_NAME, PKTABLE_NAME, PKCOLUMN_NAME FROM sys.jdbc_foreign_keys WHERE FKTABLE_NAME <> 'items' ORDER BY 1";
      assertThat(rows(keys)).containsExactly("egg|hen|id", "hen|egg|id");
      execute("DROP EXTERNAL SCHEMA shop");
      assertThat(rows(keys)).isEmpty();
    } finally {
      inSource("DROP TABLE hen", "DROP TABLE egg");
    }
  }
}
