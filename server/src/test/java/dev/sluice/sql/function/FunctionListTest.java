package dev.sluice.sql.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Keeps the list in docs/functions.md true. {@code -Dsluice.regenerate=true} rewrites it. */
class FunctionListTest {
  private static final Path PAGE =
      Path.of(System.getProperty("sluice.root"), "docs", "functions.md");
  private static final String MARKER =
      "<!-- The rest is written by FunctionListTest with -Dsluice.regenerate=true. -->\n";

  @Test
  void thePageListsEveryFunction() throws IOException {
    String page = Files.readString(PAGE);
    assertThat(page).contains(MARKER);
    String current =
        page.substring(0, page.indexOf(MARKER))
            + MARKER
            + Arrays.stream(Builtin.Category.values())
                .map(FunctionListTest::section)
                .collect(joining());
    if (Boolean.getBoolean("sluice.regenerate")) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE))
        .as("%s; rewrite it with -Dsluice.regenerate=true", PAGE)
        .isEqualTo(current);
  }

  private static String section(Builtin.Category category) {
    String name = category.name();
    String title =
        category == Builtin.Category.JSON
            ? name
            : name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
    return Builtins.all().stream()
        .filter(function -> function.category() == category)
        .sorted(Comparator.comparing(Builtin::name))
        .map(
            function ->
                "| `%s` | %s |\n"
                    .formatted(
                        function.signature().replaceFirst("^(@@\\w+)\\(\\)", "$1"),
                        function.description()))
        .collect(
            joining("", "\n## " + title + " functions\n\n| Function | Result |\n|---|---|\n", ""));
  }
}
