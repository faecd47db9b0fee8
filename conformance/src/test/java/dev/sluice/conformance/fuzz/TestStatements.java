package dev.sluice.conformance.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statements in the scripts and case files of the module {@code sql-tests}. */
final class TestStatements {
  /** From a line that starts with a word in capitals to the next that ends in a semicolon. */
  private static final Pattern IN_SCRIPT = Pattern.compile("(?ms)^[A-Z]{2,}\\s[^!]*?;$");

  private TestStatements() {}

  /** A list for each file, in order. */
  static List<List<String>> byFile() throws IOException {
    Path folder = Path.of(System.getProperty("sluice.root"), "sql-tests/src/test/resources");
    List<List<String>> files = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.sorted().toList()) {
        if (file.toString().endsWith(".iq")) {
          files.add(
              IN_SCRIPT.matcher(Files.readString(file)).results().map(MatchResult::group).toList());
        } else if (file.startsWith(folder.resolve("cases")) && file.toString().endsWith(".tsv")) {
          files.add(
              Files.readAllLines(file).stream().skip(1).map(line -> line.split("\t")[1]).toList());
        }
      }
    }
    return files;
  }
}
