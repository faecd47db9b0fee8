package dev.sluice.cli;

import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Run the gateway until it is stopped.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nSettings:%n",
    footer = {
      "An option that is not given here is taken from the environment, where --cache-size is SLUICE_CACHE_SIZE, or else from the --config file, where it is a line such as cache-size = 20GB. Separate repeated values with ; in a variable, and repeat the line in the file.",
      "",
      "The first start gives admin the password in SLUICE_ADMIN_PASSWORD, or generates one."
    })
final class ServeCommand implements Callable<Integer> {
  private final Surroundings surroundings;

  @Spec CommandSpec command = CommandSpec.create();

  @Option(
      names = SettingSources.FILE_OPTION,
      paramLabel = "FILE",
      description = "A file of settings. Default: the one that SLUICE_CONFIG names.")
  @Nullable Path settingsFile;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the catalog, local tables and cache live. Default: ${DEFAULT-VALUE}.")
  Path dataFolder = Path.of("sluice-data");

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description =
          "The address to listen on. Beyond loopback, TLS is needed. Default: ${DEFAULT-VALUE}.")
  String host = GatewaySettings.DEFAULT_HOST;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
  int port = GatewaySettings.DEFAULT_PORT;

  @Option(
      names = "--allow-dir",
      paramLabel = "DIR",
      description = "A folder whose files queries may read. Repeatable.")
  List<Path> allowedDirectories = new ArrayList<>();

  @Option(
      names = "--backup-dir",
      paramLabel = "DIR",
      description = "Where BACKUP writes. Default: backups in the data folder.")
  @Nullable Path backupFolder;

  @Mixin ProtectionOptions protection = new ProtectionOptions();

  @Mixin GatewayOptions options = new GatewayOptions();

  @Mixin LoadOptions load = new LoadOptions();

  @Mixin MonitorOptions monitoring = new MonitorOptions();

  ServeCommand(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  /** The command, with its settings from all three sources. */
  static CommandLine withSettings(Surroundings surroundings) {
    CommandLine serve = new CommandLine(new ServeCommand(surroundings));
    serve
        .getCommandSpec()
        .preprocessor(new SettingSources(surroundings, () -> new ServeCommand(surroundings)));
    return serve;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkPort();
    Logging.use(monitoring.logLevel, monitoring.logFormat);
    GatewaySettings settings =
        options
            .settings(dataFolder)
            .withAddress(host, port)
            .withProtection(protection.protection(surroundings))
            .withLoadLimits(load.limits())
            .withBackupFolder(backupFolder)
            .withAuditRetention(monitoring.auditRetention())
            .withAllowedDirectories(allowedDirectories.stream().map(this::folder).toList())
            .withAdminPassword(
                surroundings.variable(GatewayOptions.ADMIN_PASSWORD_VARIABLE).orElse(null));
    try (Cleanup cleanup = new Cleanup()) {
      Gateway gateway = Gateway.start(settings);
      cleanup.add(
          () -> {
            gateway.drain(Duration.ofSeconds(load.stopSeconds));
            gateway.close();
            surroundings.err().println("Sluice has stopped.");
          });
      announce(gateway, settings);
      // Only a signal ends this; the cleanup then runs as a shutdown hook.
      new CountDownLatch(1).await();
    }
    return 0;
  }

  private void announce(Gateway gateway, GatewaySettings settings) throws IOException {
    Path passwordFile = GatewayOptions.passwordFile(settings);
    String password =
        Files.exists(passwordFile)
            ? "in " + passwordFile
            : "that " + GatewayOptions.ADMIN_PASSWORD_VARIABLE + " or ALTER LOGIN gave it";
    surroundings.out().write("Sluice is ready at " + gateway.jdbcUrl() + "\n");
    surroundings.out().write("Its console is at " + gateway.consoleUrl() + "\n");
    surroundings.out().write("Log in as admin, with the password " + password + "\n");
    if (settings.protection().transport().tls() != null) {
      surroundings.out().write("It uses TLS: on loopback, set the driver's encrypt=true\n");
    }
    surroundings.out().flush();
  }

  private void checkPort() {
    if (port < 0 || port > 65535) {
      throw misuse("--port must be from 0 to 65535.");
    }
  }

  private Path folder(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw misuse("--allow-dir " + directory + " is not a folder.");
    }
    return directory.toAbsolutePath();
  }

  private ParameterException misuse(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
