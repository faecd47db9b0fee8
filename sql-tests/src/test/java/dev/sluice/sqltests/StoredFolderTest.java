package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens the data folders that earlier releases wrote. Their archives are never made again. */
class StoredFolderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = 1)
  void opensWholeAndTakesNewWork(int version) throws IOException, SQLException {
    Path archive = Path.of("src/test/resources/folders/format-" + version + ".zip");
    try (FileSystem stored = FileSystems.newFileSystem(archive)) {
      for (String name : List.of("sluice.db", "service-key")) {
        Files.copy(stored.getPath(name), folder.resolve(name));
      }
    }
    GatewaySettings settings =
        GatewaySettings.of(folder).withAddress(GatewaySettings.DEFAULT_HOST, 0);
    try (Gateway gateway = Gateway.start(settings);
        Connection shop =
            DriverManager.getConnection(
                gateway.jdbcUrl() + "/shop", "admin", TestGateway.PASSWORD)) {
      assertThat(Sql.rows(shop, "SELECT * FROM orders WHERE item = N'größe' ORDER BY id"))
          .containsExactly(
              "10|Größe|1.5000|2024-02-29 10:00:00.123 +05:30|NULL", "15|Größe|2.2500|NULL|NULL");
      assertThat(
              Sql.rows(shop, "SELECT field_terminator, first_row FROM sys.external_file_formats"))
          .containsExactly(";|2");
      Sql.execute(
          shop,
          "ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'Reads-each-secret-2'",
          "EXEC place 4",
          "CREATE MATERIALIZED VIEW kept AS SELECT * FROM totals");
      assertThat(Sql.rows(shop, "SELECT total, (SELECT MAX(id) FROM orders) FROM kept"))
          .containsExactly("7.7500|20");
    }
  }
}
