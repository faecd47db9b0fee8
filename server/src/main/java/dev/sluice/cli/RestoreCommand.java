package dev.sluice.cli;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.gateway.Gateway;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Make a data folder from a file that BACKUP wrote.")
final class RestoreCommand implements Callable<Integer> {
  private static final String PASSWORD_VARIABLE = "SLUICE_BACKUP_PASSWORD";

  private final Surroundings surroundings;

  @Parameters(
      paramLabel = "FILE",
      description = "The backup. Its password is read from " + PASSWORD_VARIABLE + ".")
  Path backup = Path.of("");

  @Option(names = "--data", paramLabel = "DIR", required = true, description = "The new folder.")
  Path dataFolder = Path.of("");

  RestoreCommand(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  @Override
  public Integer call() {
    Gateway.restore(dataFolder, backup, this::password);
    surroundings.err().println("Restored. Start it with: sluice serve --data " + dataFolder);
    return 0;
  }

  private String password() {
    return surroundings
        .variable(PASSWORD_VARIABLE)
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.MASTER_KEY,
                    "The backup has a password. Put it in the variable "
                        + PASSWORD_VARIABLE
                        + "."));
  }
}
