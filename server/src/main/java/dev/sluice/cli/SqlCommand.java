package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "sql",
    description = "Run SQL from the command line, a file, standard input or a prompt.",
    sortOptions = false)
final class SqlCommand implements Callable<Integer> {
  private static final String PASSWORD_VARIABLE = "SLUICE_PASSWORD";
  private static final String TOKEN_VARIABLE = "SLUICE_ACCESS_TOKEN";
  private static final List<String> EMBEDDED_OPTIONS =
      List.of("--data", "--endpoint", "--cache-size", "--memory", "--plugins");

  private final Surroundings surroundings;

  @Spec CommandSpec command = CommandSpec.create();

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "jdbc:sluice://HOST:PORT[/DATABASE]. Without it, a gateway runs in here.")
  @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Default: admin. The password is " + PASSWORD_VARIABLE + ", or asked for.")
  String user = "admin";

  @Option(
      names = "--encrypt",
      arity = "1",
      paramLabel = "true|false",
      description = "With --url: whether to use TLS. Default: yes, except on loopback.")
  @Nullable Boolean encrypt;

  @Option(
      names = "--trusted-certificates",
      paramLabel = "FILE",
      description = "With --url: use TLS, and trust the authorities in this PEM file.")
  @Nullable Path trustedCertificates;

  @Option(names = "-e", paramLabel = "SQL", description = "Run this and exit.")
  @Nullable String sql;

  @Option(names = "-f", paramLabel = "FILE", description = "Run this UTF-8 script and exit.")
  @Nullable Path file;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  OutputFormat format = OutputFormat.TABLE;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Without --url: keep the catalog and tables here, not in a temporary folder.")
  @Nullable Path dataFolder;

  @Mixin GatewayOptions options = new GatewayOptions();

  SqlCommand(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    checkOptions();
    try (Cleanup cleanup = new Cleanup()) {
      Connection connection =
          cleanup.add(
              url == null
                  ? connectEmbedded(cleanup)
                  : DriverManager.getConnection(url, remoteProperties()));
      ScriptRunner runner = new ScriptRunner(connection, format, surroundings);
      cleanup.add(runner::cancel);
      if (sql == null
          && file == null
          && surroundings.terminals().test(Surroundings.Channel.INPUT)) {
        new InteractiveShell(runner, Path.of(System.getProperty("user.home"), ".sluice_history"))
            .run();
        return 0;
      }
      try (Reader script = script()) {
        return runner.run(script) ? 0 : 1;
      }
    }
  }

  private void checkOptions() {
    if (sql != null && file != null) {
      throw misuse("Give -e or -f, not both.");
    }
    if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw misuse("-f " + file + " is not a file that can be read.");
    }
    if (url == null) {
      if (encrypt != null || trustedCertificates != null) {
        throw misuse("--encrypt and --trusted-certificates need --url.");
      }
      return;
    }
    if (!url.startsWith("jdbc:sluice:")) {
      throw misuse("--url must look like jdbc:sluice://127.0.0.1:8765.");
    }
    for (String option : EMBEDDED_OPTIONS) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw misuse(option + " sets up an embedded gateway, so it cannot go with --url.");
      }
    }
  }

  /** A token is used unless --user names a login. */
  private Properties remoteProperties() {
    Properties properties = new Properties();
    surroundings
        .variable(TOKEN_VARIABLE)
        .filter(token -> !command.commandLine().getParseResult().hasMatchedOption("--user"))
        .ifPresentOrElse(
            token -> properties.setProperty("accessToken", token),
            () -> {
              properties.setProperty("user", user);
              properties.setProperty("password", password(Optional.empty()));
            });
    properties.setProperty("encrypt", Objects.toString(encrypt, ""));
    properties.setProperty("trustedCertificates", Objects.toString(trustedCertificates, ""));
    return properties;
  }

  private Reader script() throws IOException {
    if (sql != null) {
      return new StringReader(sql);
    }
    return file != null
        ? Files.newBufferedReader(file)
        : new BufferedReader(new InputStreamReader(surroundings.in(), UTF_8.newDecoder()));
  }

  /** The gateway may read whatever the caller can; its login keeps other users out. */
  private Connection connectEmbedded(Cleanup cleanup) throws IOException, SQLException {
    Optional<String> adminPassword = surroundings.variable(GatewayOptions.ADMIN_PASSWORD_VARIABLE);
    GatewaySettings settings =
        options
            .settings(dataFolder == null ? cleanup.temporaryFolder() : dataFolder)
            .withAddress(GatewaySettings.DEFAULT_HOST, 0)
            .withAllowedDirectories(
                ImmutableList.copyOf(FileSystems.getDefault().getRootDirectories()))
            .withAdminPassword(adminPassword.orElse(null));
    boolean isThrownAway = dataFolder == null && adminPassword.isEmpty();
    Gateway gateway =
        cleanup.add(Gateway.start(isThrownAway ? settings.withQuickHashing() : settings));

    Path passwordFile = GatewayOptions.passwordFile(settings);
    if (Files.exists(passwordFile)) {
      adminPassword = Optional.of(Files.readString(passwordFile).strip());
    }
    String password = password(user.equals("admin") ? adminPassword : Optional.empty());
    return DriverManager.getConnection(gateway.jdbcUrl(), user, password);
  }

  private String password(Optional<String> known) {
    return known.or(() -> surroundings.variable(PASSWORD_VARIABLE)).orElseGet(this::askPassword);
  }

  private String askPassword() {
    Console console =
        surroundings.terminals().test(Surroundings.Channel.INPUT) ? System.console() : null;
    char[] typed = console == null ? null : console.readPassword("Password for %s: ", user);
    if (typed == null) {
      throw misuse("No password for " + user + ". Set " + PASSWORD_VARIABLE + ".");
    }
    return new String(typed);
  }

  private ParameterException misuse(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
