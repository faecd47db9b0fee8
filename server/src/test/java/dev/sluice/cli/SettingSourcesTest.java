package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SettingSourcesTest {
  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void aFlagOutweighsAVariableWhichOutweighsTheFile() throws IOException {
    file(
        "\uFEFF# comment\r\n\r\nport = 1\r\nHOST=a\r\ndata = \"C:\\my data\"\r\nallow_dir = x\r\n--allow-dir = y\r\n"
            + "endpoint = h=http://127.0.0.1:1\r\nbehind-tls-proxy = true\r\nlog-format = json\r\n");
    environment.putAll(
        Map.of("SLUICE_PORT", "2", "SLUICE_HOST", "b", "SLUICE_RESET_ADMIN_PASSWORD", "true"));
    ServeCommand serve = parse("--port", "3");
    assertThat(serve.port).isEqualTo(3);
    assertThat(serve.host).isEqualTo("b");
    assertThat(serve.dataFolder).hasToString("C:\\my data");
    assertThat(serve.allowedDirectories).containsExactly(Path.of("x"), Path.of("y"));
    assertThat(serve.options.endpoints).containsOnlyKeys("h");
    assertThat(serve.protection.behindProxy).isTrue();
    assertThat(serve.protection.resetsAdmin).isFalse();
    assertThat(serve.monitoring.logFormat).isEqualTo(LogLine.Format.JSON);

    environment.putAll(Map.of("SLUICE_ALLOW_DIR", "p;q", "SLUICE_BEHIND_TLS_PROXY", "false"));
    assertThat(parse().allowedDirectories).containsExactly(Path.of("p"), Path.of("q"));
    assertThat(parse().protection.behindProxy).isFalse();
    assertThat(parse("--allow-dir=z").allowedDirectories).containsExactly(Path.of("z"));
  }

  @Test
  void aMistakeIsPlaced() throws IOException {
    Map<String, String> mistakes =
        Map.of(
            "\nprot = 1", "line 2: prot is not a setting",
            "admin-password = hunter2", "line 1: admin-password is not a setting",
            "hunter2", "line 1 is not of the form",
            "memory = lots", "line 1: Invalid value for option '--memory'",
            "port = 1\nport = 2", "line 2: option '--port'");
    for (Map.Entry<String, String> mistake : mistakes.entrySet()) {
      file(mistake.getKey());
      assertThatThrownBy(this::parse)
          .hasMessageContaining(mistake.getValue())
          .hasMessageNotContaining("hunter2");
    }
    assertThatThrownBy(() -> parse("--config", "missing.conf"))
        .hasMessageContaining("missing.conf cannot be read");
    file("");
    environment.put("SLUICE_PORT", "tcp://10.0.0.1:8765");
    assertThatThrownBy(this::parse).hasMessageStartingWith("SLUICE_PORT: Invalid value");
  }

  @Test
  void everyLineOfTheShippedFileIsASetting() throws IOException {
    file(
        Files.readString(
                Path.of(
                    System.getProperty("sluice.root"), "server/src/archive/files/conf/sluice.conf"))
            .replaceAll("(?m)^# ([a-z-]+ = )", "$1"));
    assertThat(parse().host).isEqualTo("0.0.0.0");
  }

  private void file(String text) throws IOException {
    environment.put(
        "SLUICE_CONFIG", Files.writeString(folder.resolve("sluice.conf"), text).toString());
  }

  private ServeCommand parse(String... arguments) {
    Writer none = Writer.nullWriter();
    CommandLine serve =
        ServeCommand.withSettings(
            new Surroundings(
                environment::get,
                InputStream.nullInputStream(),
                none,
                new PrintWriter(none),
                channel -> false));
    serve.setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments);
    return serve.getCommand();
  }
}
