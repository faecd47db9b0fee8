package dev.sluice.cli;

import dev.sluice.error.SluiceException;
import dev.sluice.wire.Release;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point. Exits with 0 on success, 1 on a failure and 2 on a wrong command line. */
@Command(
    name = "sluice",
    description = "A SQL gateway over lake files and databases.",
    versionProvider = Main.Version.class,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sluice demo",
      "  sluice sql -e \"SELECT * FROM OPENROWSET(BULK 'sales.csv') AS s\"",
      "  sluice serve --allow-dir /srv/lake",
      "  sluice serve --help"
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Sluice " + Release.VERSION};
    }
  }

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Surroundings.ofProcess(), arguments));
  }

  static int run(Surroundings surroundings, String... arguments) {
    return new CommandLine(new Main())
        .addSubcommand(ServeCommand.withSettings(surroundings))
        .addSubcommand(new SqlCommand(surroundings))
        .addSubcommand(new DemoCommand(surroundings))
        .addSubcommand(new RestoreCommand(surroundings))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(new PrintWriter(surroundings.out()))
        .setErr(surroundings.err())
        .setParameterExceptionHandler((misuse, given) -> report(misuse, surroundings.err()))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> report(failure, surroundings.err()))
        .execute(arguments);
  }

  /** Points to the help, which would scroll the message out of sight. */
  private static int report(ParameterException misuse, PrintWriter err) {
    CommandLine command = misuse.getCommandLine();
    err.println(misuse.getMessage());
    if (command.getParent() == null) {
      command.usage(err);
    } else {
      err.println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    }
    return CommandLine.ExitCode.USAGE;
  }

  private static int report(Exception failure, PrintWriter err) throws Exception {
    if (failure instanceof SQLException refusal) {
      err.println(TerminalText.message("Error", refusal.getSQLState(), refusal.getMessage()));
    } else if (failure instanceof SluiceException known) {
      err.println(TerminalText.message("Error", known.code().sqlState(), known.getMessage()));
    } else if (failure instanceof IOException) {
      err.println(TerminalText.message("Error", null, failure.toString()));
    } else {
      throw failure;
    }
    return 1;
  }
}
