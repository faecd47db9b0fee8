package dev.sluice.database;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.RecordingContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** H2 stands for any database whose driver is not built in. */
class PluginDriversTest {
  @Test
  void readsThroughADriverOnceItIsInThePluginsFolder(@TempDir Path folder) throws Exception {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    Server server = Server.createTcpServer("-tcpPort", "0", "-baseDir", folder.toString()).start();
    try (Connection owner =
            DriverManager.getConnection("jdbc:h2:" + folder + "/shop", "u", "secret");
        Sources sources = new Sources(folder)) {
      Link.execute(
          owner,
          """
          CREATE TABLE price (id int PRIMARY KEY, a decimal(6,2)); INSERT INTO price VALUES (1, 1.5), (2, NULL);
          CREATE TABLE zoned (a timestamp(3) with time zone); INSERT INTO zoned VALUES ('2024-01-01 10:00:00.5+02');
          CREATE TABLE flag (a boolean); INSERT INTO flag VALUES (true), (NULL);
          CREATE TABLE word (a char(4)); INSERT INTO word VALUES ('é')""");
      String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/shop";
      DatabaseSource source =
          new DatabaseSource(1, "other", DatabaseLocation.parse(url, null), "u", "secret");
      assertFails(
          ErrorCode.NOT_SUPPORTED, () -> sources.read(source, "price"), "'other'", "plugins");

      Path jar = Path.of(Server.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      Files.copy(jar, Files.createDirectory(folder.resolve("plugins")).resolve("h2.jar"));
      assertThat(sources.read(source, "public.price")).isEqualTo("decimal(6,2)~ 1.50/null");
      assertThat(sources.read(source, "zoned"))
          .isEqualTo("datetimeoffset(3)~ 2024-01-01T10:00:00.500+02:00");
      assertThat(sources.read(source, "flag")).isEqualTo("bit~ true/null");
      assertThat(sources.read(source, "word")).isEqualTo("nchar(4)~ é");
      assertThat(sources.pools.listTables(source, "public", new RecordingContext()))
          .extracting(table -> table.location() + table.primaryKey())
          .containsExactly("PUBLIC.FLAG[]", "PUBLIC.PRICE[ID]", "PUBLIC.WORD[]", "PUBLIC.ZONED[]");
    } finally {
      server.stop();
    }
  }
}
