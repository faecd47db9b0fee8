package dev.sluice.sqltests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** H2 stands for any database whose driver is not built in. Its jar is on no class path here. */
class PluginDriverTest {
  private static final Path JAR =
      Path.of(System.getProperty("sluice.root"), "sql-tests", "target", "drivers", "h2.jar");
  private static final String MOUNT =
      "CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = h2, LOCATION = 'PUBLIC')";

  @TempDir static Path folder;
  private static Process server;
  private static String url;

  @BeforeAll
  static void startH2() throws IOException, InterruptedException {
    server = h2("Server", "-tcp", "-tcpPort", "0", "-baseDir", folder.toString(), "-ifNotExists");
    String greeting = server.inputReader(UTF_8).readLine();
    Matcher port = Pattern.compile("tcp://[^:]+:(\\d+)").matcher(String.valueOf(greeting));
    assertThat(port.find()).as(greeting).isTrue();
    url = "jdbc:h2:tcp://127.0.0.1:" + port.group(1) + "/shop";
    Path script =
        Files.writeString(
            folder.resolve("setup.sql"),
            "CREATE TABLE fruit (id int PRIMARY KEY, name varchar(10)); INSERT INTO fruit VALUES (1, 'fig'), (2, 'plum');");
    assertThat(
            h2(
                    "RunScript",
                    "-url",
                    url,
                    "-user",
                    "SA",
                    "-password",
                    "pw",
                    "-script",
                    script.toString())
                .waitFor())
        .isZero();
  }

  @AfterAll
  static void stopH2() throws InterruptedException {
    server.destroyForcibly().waitFor();
  }

  @Test
  void aJarInTheDataFoldersPluginsIsUsedAfterARestart() throws IOException, SQLException {
    assertThatThrownBy(() -> DriverManager.getDriver(url)).isInstanceOf(SQLException.class);
    try (TestGateway gateway = TestGateway.start()) {
      createSource(gateway);
      assertThatThrownBy(() -> gateway.execute(MOUNT)).hasMessageContaining("plugins");

      Files.copy(
          JAR, Files.createDirectories(gateway.dataFolder().resolve("plugins")).resolve("h2.jar"));
      gateway.restart();
      gateway.execute(MOUNT);
      assertThat(gateway.rows("SELECT name FROM shop.fruit WHERE id > 1")).containsExactly("plum");
    }
  }

  @Test
  void anotherFolderCanBeChosen() throws IOException, SQLException {
    try (TestGateway gateway =
        TestGateway.start(settings -> settings.withPluginFolder(JAR.getParent()))) {
      createSource(gateway);
      gateway.execute(MOUNT);
      assertThat(gateway.rows("SELECT TABLE_NAME, COLUMN_NAME FROM sys.jdbc_primary_keys"))
          .containsExactly("FRUIT|ID");
    }
  }

  @Test
  void aChosenFolderMustExist() {
    GatewaySettings settings =
        GatewaySettings.of(folder.resolve("data"))
            .withQuickHashing()
            .withAddress(GatewaySettings.DEFAULT_HOST, 0)
            .withPluginFolder(folder.resolve("absent"));
    assertThatThrownBy(() -> Gateway.start(settings).close())
        .hasMessageContaining("given with --plugins, does not exist");
  }

  private static void createSource(TestGateway gateway) throws SQLException {
    gateway.execute(
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL sa WITH IDENTITY = 'SA', SECRET = 'pw'",
        "CREATE EXTERNAL DATA SOURCE h2 WITH (LOCATION = '%s', CREDENTIAL = sa)".formatted(url));
  }

  private static Process h2(String tool, String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java, "-Dh2.bindAddress=127.0.0.1", "-cp", JAR.toString(), "org.h2.tools." + tool));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }
}
