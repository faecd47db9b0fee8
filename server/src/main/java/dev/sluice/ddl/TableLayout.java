package dev.sluice.ddl;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Constraint;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.sql.ast.Option;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Synapse's options for placing a table's rows. They are kept as written; only ORDER has an effect.
 */
final class TableLayout {
  static final String DISTRIBUTION = "DISTRIBUTION";
  private static final String HEAP = "HEAP";
  private static final String COLUMNSTORE = "CLUSTERED COLUMNSTORE INDEX";
  private static final String ORDERED = COLUMNSTORE + " ORDER";
  private static final String INDEX = "CLUSTERED INDEX";
  private static final String PARTITION = "PARTITION";
  private static final List<String> OPTIONS =
      List.of(DISTRIBUTION, HEAP, COLUMNSTORE, ORDERED, INDEX, PARTITION);

  /** How each option that names columns begins, up to its opening parenthesis. */
  private static final Map<String, List<String>> OPENINGS =
      Map.of(
          DISTRIBUTION, List.of("hash", "("),
          ORDERED, List.of("("),
          INDEX, List.of("("),
          PARTITION, List.of("("));

  private static final Map<String, String> SHAPES =
      Map.of(
          DISTRIBUTION, "DISTRIBUTION = ROUND_ROBIN, REPLICATE or HASH(column, ...)",
          HEAP, "HEAP alone",
          COLUMNSTORE, "CLUSTERED COLUMNSTORE INDEX [ORDER (column, ...)]",
          ORDERED, "ORDER (column, ...)",
          INDEX, "CLUSTERED INDEX (column, ...)",
          PARTITION, "PARTITION (column RANGE [LEFT | RIGHT] FOR VALUES (value, ...))");

  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\r\\n]*+|/\\*.*?\\*/|\\[(?:[^]]++|]])*+]|\"(?:[^\"]++|\"\")*+\"|'[^']*+'"
              + "|[\\p{L}\\p{M}\\p{N}_@#$]++|\\S",
          Pattern.DOTALL);

  private TableLayout() {}

  /** Checks the options against the table's columns, and gives them as written. */
  static Map<String, String> check(List<Option> given, List<Column> columns) {
    Options options = new Options("CREATE TABLE", given, OPTIONS);
    List<String> structures =
        Stream.of(HEAP, COLUMNSTORE, ORDERED, INDEX).filter(options::has).toList();
    if (structures.size() > 1) {
      throw options.error(
          structures.get(1),
          "%s contradicts %s. Keep one.".formatted(structures.get(1), structures.get(0)));
    }
    Set<String> known =
        columns.stream().map(column -> Columns.fold(column.name())).collect(Collectors.toSet());
    for (Option option : given) {
      String name = option.name().text();
      List<String> named =
          columnsOf(option)
              .orElseThrow(() -> options.error(name, "Write " + SHAPES.get(name) + "."));
      for (String column : named) {
        if (!known.contains(Columns.fold(column))) {
          throw options.place(
              name,
              new SluiceException(
                  ErrorCode.COLUMN_NOT_FOUND,
                  "%s names %s, which is not a column of the table.".formatted(name, column)));
        }
      }
    }
    return options.recorded(Map.of(), OPTIONS);
  }

  /** The index that checked options ask for, if any. */
  static List<Constraint> clusteredIndex(List<Option> given) {
    List<Constraint> indexes = new ArrayList<>();
    for (Option option : given) {
      String name = option.name().text();
      if (List.of(COLUMNSTORE, ORDERED, INDEX).contains(name)) {
        List<Constraint.Part> parts =
            columnsOf(option).orElseThrow().stream()
                .map(
                    column ->
                        new Constraint.Part(
                            new Identifier(column, option.name().position()), false))
                .toList();
        indexes.add(
            new Constraint.Index(
                null,
                name.equals(INDEX) ? IndexKind.PLAIN : IndexKind.COLUMNSTORE,
                true,
                true,
                parts));
      }
    }
    return indexes;
  }

  /** The columns that an option names; empty if it is malformed. */
  private static Optional<List<String>> columnsOf(Option option) {
    String name = option.name().text();
    boolean namesNone =
        switch (option.form()) {
          case FLAG -> name.equals(HEAP) || name.equals(COLUMNSTORE);
          case WORD ->
              name.equals(DISTRIBUTION) && option.value().matches("(?i)ROUND_ROBIN|REPLICATE");
          default -> false;
        };
    if (namesNone) {
      return Optional.of(List.of());
    }
    List<String> opening = OPENINGS.get(name);
    List<String> tokens =
        TOKEN
            .matcher(option.value())
            .results()
            .map(match -> match.group())
            .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
            .toList();
    if (option.form() != Option.Form.CLAUSE
        || opening == null
        || !tokens.stream().limit(opening.size()).map(Columns::fold).toList().equals(opening)) {
      return Optional.empty();
    }
    // Each entry of the list begins with a column; a partition's commas separate its values.
    List<String> named = new ArrayList<>();
    for (int i = opening.size(); i < tokens.size(); i++) {
      if (i == opening.size() || (tokens.get(i - 1).equals(",") && !name.equals(PARTITION))) {
        named.add(unquote(tokens.get(i)));
      }
    }
    return Optional.of(named);
  }

  private static String unquote(String token) {
    if (token.length() < 2 || !(token.startsWith("[") || token.startsWith("\""))) {
      return token;
    }
    String closing = token.substring(token.length() - 1);
    return token.substring(1, token.length() - 1).replace(closing + closing, closing);
  }
}
