package dev.sluice.cli;

import com.google.common.base.CharMatcher;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Makes text from queries and files safe to show on a terminal. */
final class TerminalText {
  /** Control characters, line separators, and the marks that reorder the text after them. */
  private static final CharMatcher UNSAFE =
      CharMatcher.javaIsoControl()
          .or(CharMatcher.inRange((char) 0x2028, (char) 0x202E))
          .or(CharMatcher.inRange((char) 0x2066, (char) 0x2069));

  private TerminalText() {}

  /** The text on one line, with each unsafe character spelled out. */
  static String escape(String text) {
    if (UNSAFE.matchesNoneOf(text)) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      if (UNSAFE.matches(character)) {
        escaped.append(spell(character));
      } else {
        escaped.append(character);
      }
    }
    return escaped.toString();
  }

  /** The cells that escaped text takes on a terminal. */
  static int width(String text) {
    return text.codePoints().map(codePoint -> Math.max(0, WCWidth.wcwidth(codePoint))).sum();
  }

  /** An error or a warning. Its text may quote a file's contents. */
  static String message(String kind, @Nullable String sqlState, @Nullable String text) {
    String label = sqlState == null ? kind : kind + " [" + sqlState + "]";
    return (label + ": " + text)
        .lines()
        .map(TerminalText::escape)
        .collect(Collectors.joining("\n"));
  }

  private static String spell(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> String.format(Locale.ROOT, "\\u%04X", (int) character);
    };
  }
}
