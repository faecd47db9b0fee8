package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  private static final String VALUES =
      """
      SELECT N'Kraków' AS city, CAST(0.00000001 AS decimal(9,8)) AS rate, CAST(1 AS bit) AS paid,
        CAST('2024-02-29' AS date) AS due, CAST(NULL AS int) AS gap
      """;

  private static TestGateway gateway;

  @TempDir Path folder;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private Map<String, String> environment = Map.of("SLUICE_PASSWORD", TestGateway.PASSWORD);
  private String input = "";

  @BeforeAll
  static void startGateway() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stopGateway() throws IOException {
    gateway.close();
  }

  @Test
  void printsATableByDefault() {
    assertThat(sql("-e", VALUES)).as("%s", err).isZero();
    assertThat(out)
        .hasToString(
            """
            city   |       rate | paid | due        |  gap
            -------+------------+------+------------+-----
            Kraków | 0.00000001 | 1    | 2024-02-29 | NULL
            (1 row)
            """);
    assertThat(err).hasToString("");
  }

  @Test
  void printsJson() {
    assertThat(sql("--format", "json", "-e", VALUES)).as("%s", err).isZero();
    assertThat(out)
        .hasToString(
            """
            [
            {"city":"Kraków","rate":0.00000001,"paid":true,"due":"2024-02-29","gap":null}
            ]
            """);
  }

  @Test
  void readsStandardInputAndPrintsEveryResultOfABatch() {
    input = "SELECT 1 AS a; CREATE TABLE piped (n int); SELECT '=2' AS b;";
    assertThat(sql("--format", "csv")).as("%s", err).isZero();
    assertThat(out).hasToString("a\n1\n\nb\n'=2\n");
  }

  @Test
  void aFileGoesOnAfterAFailedBatchAndNamesItsOwnLine() throws IOException {
    Path script = folder.resolve("script.sql");
    Files.writeString(script, "SELECT 1 AS a\nGO\n\nSELECT * FROM missing\nGO\nSELECT 3 AS c\n");
    assertThat(sql("--format", "csv", "-f", script.toString())).isEqualTo(1);
    assertThat(out).hasToString("a\n1\n\nc\n3\n");
    assertThat(err.toString()).startsWith("Error [42S02]: ").contains("(line 4, column 15)");
  }

  @Test
  void aFileInAnotherEncodingIsRefused() throws IOException {
    Path script = Files.writeString(folder.resolve("script.sql"), "SELECT 1", UTF_16);
    assertThat(sql("-f", script.toString())).isEqualTo(1);
    assertThat(err.toString()).contains("Save it as UTF-8");
  }

  @Test
  void aWrongPasswordFailsWithoutBeingShown() {
    environment = Map.of("SLUICE_PASSWORD", "not-the-one");
    assertThat(sql("-e", "SELECT 1")).isEqualTo(1);
    assertThat(err.toString()).startsWith("Error [28000]: ").doesNotContain("not-the-one");
  }

  @Test
  void aMissingPasswordIsNotReadFromAScript() {
    environment = Map.of();
    assertThat(sql()).isEqualTo(2);
    assertThat(err.toString()).contains("Set SLUICE_PASSWORD");
  }

  @Test
  void anEmbeddedGatewayReadsTheCallersFilesAndKeepsItsCatalogInData() throws IOException {
    Path lake = Files.createDirectory(folder.resolve("my files"));
    Files.writeString(lake.resolve("numbers.csv"), "1\ntwo\n3\n");
    String data = folder.resolve("data").toString();
    input =
        """
        CREATE EXTERNAL DATA SOURCE mine WITH (LOCATION = %s);
        CREATE EXTERNAL FILE FORMAT lines WITH (FORMAT_TYPE = DELIMITEDTEXT);
        CREATE EXTERNAL TABLE numbers (n int)
          WITH (LOCATION = 'numbers.csv', DATA_SOURCE = mine, FILE_FORMAT = lines, REJECT_VALUE = 1);
        """
            .formatted(Sql.literal(lake.toUri()));
    assertThat(run("sql", "--data", data)).as("%s", err).isZero();

    input = "SELECT SUM(n) AS total FROM numbers";
    assertThat(run("sql", "--data", data, "--format", "csv")).as("%s", err).isZero();
    assertThat(out).hasToString("total\n4\n");
    assertThat(err.toString()).startsWith("Warning [01").contains("reject").hasLineCount(1);
  }

  @Test
  void thePromptJoinsLinesAndKeepsSecretsOutOfItsHistory() throws IOException, SQLException {
    input =
        """
        SELECT 'a;
        b!\\' AS x;
        CREATE MASTER KEY ENCRYPTION BY
        Password = 'Hunter-2-hunter';
        CREATE CREDENTAIL typo WITH SECRET = 'Hunter-3';
        DECLARE @n int = 2;
        SELECT @n AS y;
        go
        IF 1 = 1 BEGIN
          BEGIN TRAN;
          SELECT 2 AS y;
          COMMIT;
        END;
        EXEC missing 'Hunter-4';
        exit
        SELECT 3 AS z;
        """;
    Path history = folder.resolve("history");
    try (Connection connection = gateway.connect();
        Terminal terminal =
            new DumbTerminal(
                "test", "dumb", surroundings().in(), new ByteArrayOutputStream(), UTF_8)) {
      new InteractiveShell(new ScriptRunner(connection, OutputFormat.CSV, surroundings()), history)
          .run(terminal);
    }
    assertThat(out).hasToString("x\n\"a;\nb!\\\"\ny\n2\ny\n2\n");
    assertThat(err.toString()).startsWith("Error [42000]: ");
    assertThat(history).content().contains("SELECT 2 AS y").doesNotContain("Hunter", "MASTER KEY");
    assertThat(Files.getPosixFilePermissions(history))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @ParameterizedTest
  @CsvSource({
    "serve --tls-key server.key, --tls-certificate",
    "serve --oidc-audience sluice, --oidc-issuer",
    "serve --port 70000, --port must be",
    "serve --memory 4, is not a size",
    "serve --allow-dir no-such-folder, is not a folder",
    "serve --endpoint account=nowhere, must start with http",
    "sql -e one -f two, not both",
    "sql -f no-such-file, not a file",
    "sql --format xml, --format",
    "sql --url localhost, --url must look like",
    "sql --url jdbc:sluice: --memory 1GB, cannot go with --url"
  })
  void aWrongCommandLineIsExplained(String commandLine, String advice) {
    assertThat(run(commandLine.split(" "))).isEqualTo(2);
    assertThat(err.toString().lines().findFirst().orElseThrow()).contains(advice);
  }

  @Test
  void theDemoJoinsItsThreeSources() {
    assertThat(run("demo")).as("%s", err).isZero();
    assertThat(out.toString())
        .containsPattern("Kraków +\\| Kettle +\\| \\d+\\.\\d\\d")
        .endsWith("(5 rows)\n");
  }

  private int sql(String... options) {
    return run(
        Stream.concat(Stream.of("sql", "--url", gateway.jdbcUrl()), Stream.of(options))
            .toArray(String[]::new));
  }

  private int run(String... arguments) {
    return Main.run(surroundings(), arguments);
  }

  private Surroundings surroundings() {
    return new Surroundings(
        environment::get,
        new ByteArrayInputStream(input.getBytes(UTF_8)),
        out,
        new PrintWriter(err, true),
        stream -> false);
  }
}
