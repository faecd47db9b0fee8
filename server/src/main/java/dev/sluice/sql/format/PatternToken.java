package dev.sluice.sql.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A piece of a .NET custom pattern: quoted or escaped text, or a run of one other character. */
record PatternToken(String text, boolean quoted) {
  private static final Pattern TOKEN =
      Pattern.compile("'([^']*+)'|\"([^\"]*+)\"|\\\\(.)|([^'\"\\\\])\\4*+", Pattern.DOTALL);

  /** Empty if a quote is left open. */
  static Optional<List<PatternToken>> split(String pattern) {
    List<PatternToken> tokens = new ArrayList<>();
    Matcher token = TOKEN.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = token.end()) {
      if (!token.region(at, pattern.length()).lookingAt()) {
        return Optional.empty();
      }
      Optional<String> quoted =
          Stream.of(1, 2, 3).map(token::group).filter(Objects::nonNull).findFirst();
      tokens.add(new PatternToken(quoted.orElse(token.group()), quoted.isPresent()));
    }
    return Optional.of(tokens);
  }

  /** The character that is repeated; a quote for quoted text. */
  char symbol() {
    return quoted ? '\'' : text.charAt(0);
  }

  int length() {
    return text.length();
  }
}
