package dev.sluice.ddl;

import com.google.common.primitives.Doubles;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Option;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An option list whose names have been checked, with typed access to its values. Errors are placed
 * at the option, and quote no value that could be a secret.
 */
final class Options {
  private static final int LONGEST_VALUE = 4000;
  private static final int LONGEST_NUMBER = 40;

  private final String statement;
  private final Map<String, Option> byName = new LinkedHashMap<>();

  /**
   * Refuses options that are unknown or repeated.
   *
   * @param statement what the options belong to, for messages
   */
  Options(String statement, List<Option> options, List<String> known) {
    this(statement, options, known, Map.of());
  }

  /**
   * Also refuses options that exist but are not implemented.
   *
   * @param unsupported for each such option, what to do instead
   */
  Options(
      String statement, List<Option> options, List<String> known, Map<String, String> unsupported) {
    this.statement = statement;
    for (Option option : options) {
      String name = option.name().text();
      String advice = unsupported.get(name);
      if (advice != null) {
        throw unsupported(option, name, advice);
      }
      if (!known.contains(name)) {
        throw invalid(
            option, "%s is not an option of %s. Use %s.".formatted(name, statement, either(known)));
      }
      if (byName.put(name, option) != null) {
        throw invalid(option, name + " is given twice. Keep one.");
      }
    }
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  Optional<Option> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** For {@code orElseThrow}. */
  Supplier<SluiceException> missing(String name) {
    return () -> error(name, "%s needs the option %s.".formatted(statement, name));
  }

  Optional<String> string(String name) {
    return string(name, LONGEST_VALUE);
  }

  Optional<String> string(String name, int longest) {
    Optional<String> value = inForm(name, "text in quotes", Option.Form.STRING).map(Option::value);
    if (value.isPresent() && value.get().length() > longest) {
      throw error(name, "%s may have at most %s characters.".formatted(name, longest));
    }
    return value;
  }

  /** An option that names an object. */
  Optional<Option> identifier(String name) {
    return inForm(name, "a name, without quotes", Option.Form.WORD);
  }

  /** One of some words, in any case and with or without quotes; returned as listed. */
  Optional<String> choice(String name, List<String> choices) {
    String expected = either(choices);
    return inForm(name, expected, Option.Form.WORD, Option.Form.STRING)
        .map(
            option ->
                choices.stream()
                    .filter(option.value()::equalsIgnoreCase)
                    .findAny()
                    .orElseThrow(() -> mustBe(option, expected)));
  }

  /** One of some constants, by name. */
  <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    List<String> names = Stream.of(type.getEnumConstants()).map(Enum::name).toList();
    return choice(name, names).map(chosen -> Enum.valueOf(type, chosen));
  }

  /** Refuses values that exist but are not implemented. */
  void refuseValues(String name, List<String> values, String advice) {
    Option option = byName.get(name);
    if (option != null && values.stream().anyMatch(option.value()::equalsIgnoreCase)) {
      throw unsupported(option, name + " = " + option.value(), advice);
    }
  }

  Optional<Integer> wholeNumber(String name, int lowest, int highest) {
    String expected = "a whole number from %s to %s".formatted(lowest, highest);
    return number(name, expected, value -> value >= lowest && value <= highest && value % 1 == 0)
        .map(Double::intValue);
  }

  void checkMaxStaleness() {
    string(MaxStaleness.OPTION)
        .ifPresent(age -> checking(MaxStaleness.OPTION, () -> MaxStaleness.parse(age)));
  }

  Optional<Double> percentage(String name) {
    return number(name, "a number from 0 to 100", value -> value >= 0 && value <= 100);
  }

  Optional<List<Option>> group(String name) {
    return inForm(name, "followed by options in parentheses", Option.Form.GROUP)
        .map(Option::children);
  }

  /** Those of the named options that were given, as written, after some earlier ones. */
  Map<String, String> recorded(Map<String, String> earlier, List<String> names) {
    Map<String, String> recorded = new LinkedHashMap<>(earlier);
    for (String name : names) {
      find(name).ifPresent(option -> recorded.put(name, written(option)));
    }
    return recorded;
  }

  /** Runs another package's validation, and places its failure at the named option. */
  <T> T checking(String name, Supplier<T> check) {
    try {
      return check.get();
    } catch (SluiceException e) {
      throw place(name, e);
    }
  }

  /** An error at the named option, if that was given. */
  SluiceException error(String name, String problem) {
    return place(name, new SluiceException(ErrorCode.INVALID_OPTION, problem));
  }

  SluiceException place(String name, SluiceException failure) {
    Option option = byName.get(name);
    return option == null ? failure : failure.at(option.name().position());
  }

  private Optional<Double> number(String name, String expected, Predicate<Double> valid) {
    return inForm(name, expected, Option.Form.NUMBER)
        .map(
            option ->
                Optional.of(option.value())
                    .filter(text -> text.length() <= LONGEST_NUMBER)
                    .map(Doubles::tryParse)
                    .filter(valid)
                    .orElseThrow(() -> mustBe(option, expected)));
  }

  private Optional<Option> inForm(String name, String expected, Option.Form... forms) {
    Option option = byName.get(name);
    if (option != null && !List.of(forms).contains(option.form())) {
      throw mustBe(option, expected);
    }
    return Optional.ofNullable(option);
  }

  private static String written(Option option) {
    if (option.form() != Option.Form.GROUP) {
      return option.value();
    }
    return option.children().stream()
        .map(child -> (child.name().text() + " " + written(child)).strip())
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String either(List<String> choices) {
    int last = choices.size() - 1;
    return last == 0
        ? choices.get(0)
        : String.join(", ", choices.subList(0, last)) + " or " + choices.get(last);
  }

  private static SluiceException mustBe(Option option, String expected) {
    return invalid(option, "%s must be %s.".formatted(option.name().text(), expected));
  }

  private static SluiceException invalid(Option option, String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, problem).at(option.name().position());
  }

  private static SluiceException unsupported(Option option, String what, String advice) {
    return new SluiceException(
            ErrorCode.NOT_SUPPORTED, "%s is not supported. %s".formatted(what, advice))
        .at(option.name().position());
  }
}
