package dev.sluice.cli;

import java.util.regex.Pattern;

/** Follows T-SQL line by line, just far enough to tell code from quoted text and comments. */
final class ScriptScanner {
  private static final Pattern GO = Pattern.compile("(?is)\\s*+GO\\s*+(--.*)?");
  private static final char NONE = 0;

  private char closingQuote = NONE;
  private int commentDepth;
  private char lastCode = NONE;

  /** Whether this line, which has not been scanned, ends a batch. */
  boolean isGo(String line) {
    return inCode() && GO.matcher(line).matches();
  }

  /** Whether there has been anything but blanks and whole comments. */
  boolean hasContent() {
    return lastCode != NONE || !inCode();
  }

  boolean endsWithSemicolon() {
    return inCode() && lastCode == ';';
  }

  void scan(String line) {
    for (int index = 0; index < line.length(); index++) {
      char character = line.charAt(index);
      if (closingQuote != NONE) {
        if (character == closingQuote) {
          if (index + 1 < line.length() && line.charAt(index + 1) == closingQuote) {
            index++;
          } else {
            closingQuote = NONE;
          }
        }
      } else if (line.startsWith("/*", index)) {
        commentDepth++;
        index++;
      } else if (commentDepth > 0) {
        if (line.startsWith("*/", index)) {
          commentDepth--;
          index++;
        }
      } else if (line.startsWith("--", index)) {
        return;
      } else if (!Character.isWhitespace(character)) {
        lastCode = character;
        closingQuote =
            switch (character) {
              case '\'', '"' -> character;
              case '[' -> ']';
              default -> NONE;
            };
      }
    }
  }

  private boolean inCode() {
    return closingQuote == NONE && commentDepth == 0;
  }
}
