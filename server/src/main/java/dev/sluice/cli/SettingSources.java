package dev.sluice.cli;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Adds to a command line the options that it leaves out: from the environment, or else from the
 * settings file. All values of one option come from one of the three.
 *
 * @param blank makes the command anew, to try arguments on
 */
record SettingSources(Surroundings surroundings, Supplier<Object> blank)
    implements IParameterPreprocessor {
  static final String FILE_OPTION = "--config";

  /** It is meant for one start, and would otherwise act at every one. */
  private static final String ONLY_A_FLAG = "--reset-admin-password";

  /** An option's value, and where it was found. */
  private record Setting(String option, String value, String place) {
    String argument() {
      return option + "=" + value;
    }
  }

  @Override
  @SuppressWarnings("JdkObsolete") // The stack is picocli's.
  public boolean preprocess(
      Stack<String> arguments, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
    if (arguments.contains("-h") || arguments.contains("--help")) {
      return false;
    }
    List<String> flags = new ArrayList<>();
    arguments.forEach(argument -> flags.add(0, argument));
    CommandLine trial =
        new CommandLine(blank.get())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true);
    ParseResult given = parse(trial, flags, "", command);
    List<Setting> inFile =
        Optional.<Path>ofNullable(given.matchedOptionValue(FILE_OPTION, null))
            .or(() -> surroundings.variable(variableOf(FILE_OPTION)).map(Path::of))
            .map(file -> read(file, command))
            .orElse(List.of());
    for (OptionSpec option : command.options()) {
      if (isSetting(option) && !given.hasMatchedOption(option.longestName())) {
        List<String> soFar = new ArrayList<>();
        for (Setting setting : settingsOf(option, inFile)) {
          soFar.add(setting.argument());
          parse(trial, soFar, setting.place() + ": ", command);
        }
        soFar.forEach(argument -> arguments.add(0, argument));
      }
    }
    return false;
  }

  private List<Setting> settingsOf(OptionSpec option, List<Setting> inFile) {
    String name = option.longestName();
    String variable = variableOf(name);
    return surroundings
        .variable(variable)
        .map(
            text ->
                option.isMultiValue()
                    ? Splitter.on(';').omitEmptyStrings().splitToList(text)
                    : List.of(text))
        .map(values -> values.stream().map(value -> new Setting(name, value, variable)).toList())
        .orElseGet(() -> inFile.stream().filter(setting -> setting.option().equals(name)).toList());
  }

  private static List<Setting> read(Path file, CommandSpec command) {
    List<String> lines;
    try {
      lines = Files.readAllLines(file);
    } catch (IOException e) {
      throw new ParameterException(
          command.commandLine(),
          "The settings file %s cannot be read as UTF-8 text: %s".formatted(file, e));
    }
    List<Setting> settings = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index).replace("\uFEFF", "").strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        settings.add(setting(line, file + " line " + (index + 1), command));
      }
    }
    return settings;
  }

  /** No error quotes a value, in case someone has put a password here. */
  private static Setting setting(String line, String place, CommandSpec command) {
    List<String> parts = Splitter.on('=').limit(2).trimResults().splitToList(line);
    if (parts.size() < 2) {
      throw new ParameterException(
          command.commandLine(), place + " is not of the form name = value.");
    }
    String name =
        "--" + parts.get(0).toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^--", "");
    OptionSpec option = command.findOption(name);
    if (option == null || !isSetting(option)) {
      throw new ParameterException(
          command.commandLine(),
          "%s: %s is not a setting. sluice serve --help lists them."
              .formatted(place, parts.get(0)));
    }
    return new Setting(name, parts.get(1).replaceFirst("^([\"'])(.*)\\1$", "$2"), place);
  }

  private static ParseResult parse(
      CommandLine trial, List<String> arguments, String place, CommandSpec command) {
    try {
      return trial.parseArgs(arguments.toArray(String[]::new));
    } catch (ParameterException e) {
      throw new ParameterException(command.commandLine(), place + e.getMessage(), e);
    }
  }

  private static boolean isSetting(OptionSpec option) {
    return !option.usageHelp() && !List.of(FILE_OPTION, ONLY_A_FLAG).contains(option.longestName());
  }

  private static String variableOf(String option) {
    return "SLUICE_" + option.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }
}
