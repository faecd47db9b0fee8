package dev.sluice.database;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code name=value;name={value}} pairs of CONNECTION_OPTIONS. Those that are asked for make up
 * the allow-list. No message shows a value, since it may be a misplaced secret.
 */
final class ConnectionOptions {
  private static final int LONGEST = 4000;
  private static final CharMatcher IGNORED_IN_NAMES = CharMatcher.anyOf(" _-");
  private static final Pattern PAIR =
      Pattern.compile("\\G[\\s;]*+(\\w[\\w .-]{0,63})=\\s*+(?:\\{([^}]*+)}\\s*+|([^;]*+))(?:;|$)");
  private static final Set<String> LOGIN =
      Set.of("uid", "user", "userid", "username", "pwd", "password");

  private record Option(String name, String value) {}

  private final Map<String, Option> unread = new LinkedHashMap<>();
  private final Set<String> allowed = new LinkedHashSet<>();

  ConnectionOptions(@Nullable String written) {
    String text = written == null ? "" : written;
    if (text.length() > LONGEST) {
      throw invalid("is longer than " + LONGEST + " characters.");
    }
    Matcher pair = PAIR.matcher(text);
    int end = 0;
    while (pair.find()) {
      String name = pair.group(1).strip();
      if (LOGIN.contains(key(name))) {
        throw invalid("must not hold a login. Put it in a DATABASE SCOPED CREDENTIAL.");
      }
      String value = pair.group(2) != null ? pair.group(2) : pair.group(3).strip();
      if (unread.put(key(name), new Option(name, value)) != null) {
        throw invalid("gives " + name + " twice.");
      }
      end = pair.end();
    }
    if (!text.substring(end).replace(';', ' ').isBlank()) {
      throw invalid(
          "cannot be read from character %s. Write name=value;name=value.".formatted(end + 1));
    }
  }

  /** The value given under a name, or under one of its other spellings. */
  Optional<String> text(String... spellings) {
    allowed.add(spellings[0]);
    Option found = null;
    for (String spelling : spellings) {
      Option option = unread.remove(key(spelling));
      if (option != null && found != null) {
        throw invalid("gives both %s and %s. Keep one.".formatted(found.name(), option.name()));
      }
      found = option == null ? found : option;
    }
    return Optional.ofNullable(found).map(Option::value);
  }

  Optional<Integer> number(int highest, String... spellings) {
    return text(spellings)
        .map(
            value -> {
              int number = value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
              if (number < 1 || number > highest) {
                throw invalid(
                    "needs a number from 1 to %s for %s.".formatted(highest, spellings[0]));
              }
              return number;
            });
  }

  /** One of the choices, as it is spelled there. Yes, no, 1 and 0 count as true and false. */
  Optional<String> choice(List<String> choices, String... spellings) {
    return text(spellings)
        .map(
            value ->
                switch (key(value)) {
                  case "yes", "1" -> "true";
                  case "no", "0" -> "false";
                  default -> key(value);
                })
        .map(
            value ->
                choices.stream()
                    .filter(choice -> key(choice).equals(value))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            invalid(
                                "needs one of %s for %s."
                                    .formatted(String.join(", ", choices), spellings[0]))));
  }

  Optional<String> flag(String... spellings) {
    return choice(List.of("true", "false"), spellings);
  }

  /** Refuses any option that nobody asked for. */
  void finish() {
    if (!unread.isEmpty()) {
      throw invalid(
          "has %s, which is not supported for this kind of source. It may have: %s."
              .formatted(unread.values().iterator().next().name(), String.join(", ", allowed)));
    }
  }

  static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, "CONNECTION_OPTIONS " + problem);
  }

  private static String key(String name) {
    return IGNORED_IN_NAMES.removeFrom(name).toLowerCase(Locale.ROOT);
  }
}
