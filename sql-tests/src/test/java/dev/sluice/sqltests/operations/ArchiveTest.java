package dev.sluice.sqltests.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Http;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Sql;
import dev.sluice.wire.Release;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.Properties;
import java.util.ServiceLoader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, unpacked away from the checkout. */
@Tag("system")
class ArchiveTest {
  @TempDir static Path folder;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    String name = "sluice-" + Release.VERSION;
    Path archive = Path.of(System.getProperty("sluice.root"), "server", "target", name + ".tar.gz");
    Prerequisites.require(Files.exists(archive), "The archive, which -Dquick does not build,");
    Path place = Files.createDirectory(folder.resolve("with a space"));
    output("tar", "-xzf", archive.toString(), "-C", place.toString());
    home = place.resolve(name);
  }

  @Test
  void theDemoRunsThroughALink() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("sluice"), home.resolve("bin/sluice"));
    assertThat(output(link.toString(), "demo")).contains("Through the JDBC driver", "rows)");
  }

  @Test
  void everyLibraryHasANotice() throws IOException {
    String notices = Files.readString(home.resolve("THIRD-PARTY.txt")).replace(':', '-');
    assertThat(home.resolve("lib").toFile().list())
        .hasSizeGreaterThan(50)
        .allMatch(
            jar ->
                jar.startsWith("sluice-")
                    || jar.startsWith("jspecify")
                    || notices.contains(jar.replace(".jar", "")));
    assertThat(home.resolve("LICENSE-ace.txt")).content().contains("Ajax.org");
    assertThat(home.resolve("bin/sluice.cmd")).content().contains("\r\n");
  }

  @Test
  void itServesItsOwnDriverAndLoadsNoAdapterUnasked() throws Exception {
    Path settings =
        Files.writeString(folder.resolve("sluice.conf"), "port = 0\ndata = kept here\n");
    Path loaded = folder.resolve("classes.txt");
    ProcessBuilder command =
        command(home.resolve("bin/sluice").toString(), "serve", "--config", settings.toString());
    command.environment().put("SLUICE_JAVA_OPTS", "-Xlog:class+load:file=" + loaded);
    Process server = command.start();
    URL[] driverJar = {home.resolve("driver/sluice-jdbc.jar").toUri().toURL()};
    try (BufferedReader said = server.inputReader();
        URLClassLoader alone =
            new URLClassLoader(driverJar, ClassLoader.getPlatformClassLoader())) {
      String jdbcUrl = said.readLine().replace("Sluice is ready at ", "");
      URI console = URI.create(said.readLine().replace("Its console is at ", ""));
      Properties login = new Properties();
      login.setProperty("user", "admin");
      login.setProperty(
          "password", Files.readString(folder.resolve("kept here/admin-password")).strip());
      try (Connection connection =
          ServiceLoader.load(Driver.class, alone)
              .findFirst()
              .orElseThrow()
              .connect(jdbcUrl, login)) {
        assertThat(Sql.rows(connection, "SELECT 1 + 1")).containsExactly("2");
      }
      assertThat(Http.get(console.resolve("editor/ace.js")).statusCode()).isEqualTo(200);
      // The verifier loads a few interfaces, and DriverManager a few classes of each JDBC driver.
      assertThat(Files.readAllLines(loaded))
          .anyMatch(line -> line.contains("org.duckdb"))
          .filteredOn(
              line ->
                  line.matches(
                      ".*] (com.azure|software.amazon|io.delta|org.apache.(hadoop|parquet)|com.zaxxer|com.nimbusds|com.google.protobuf).*"))
          .hasSizeLessThan(5);
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private static ProcessBuilder command(String... words) {
    return new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true);
  }

  private static String output(String... words) throws IOException, InterruptedException {
    Process process = command(words).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
