package dev.sluice.cli;

import java.util.Locale;
import java.util.regex.Pattern;

/** Follows T-SQL line by line, just far enough to tell code from quoted text and comments. */
final class ScriptScanner {
  private static final Pattern GO = Pattern.compile("(?is)\\s*+GO\\s*+(--.*)?");
  private static final char NONE = 0;

  private char closingQuote = NONE;
  private int commentDepth;
  private char lastCode = NONE;
  private String lastWord = "";
  private int openBlocks;

  /** Whether the batch declares a variable or defines a procedure, and so lasts until GO. */
  private boolean needsGo;

  /** Whether this line, which has not been scanned, ends a batch. */
  boolean isGo(String line) {
    return inCode() && GO.matcher(line).matches();
  }

  /** Whether there has been anything but blanks and whole comments. */
  boolean hasContent() {
    return lastCode != NONE || !inCode();
  }

  /** Whether a semicolon has ended all that was begun. */
  boolean isComplete() {
    return inCode() && lastCode == ';' && openBlocks <= 0 && !needsGo;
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
      } else if (isWordPart(character)) {
        int start = index;
        while (index + 1 < line.length() && isWordPart(line.charAt(index + 1))) {
          index++;
        }
        lastCode = character;
        scanWord(line.substring(start, index + 1).toUpperCase(Locale.ROOT));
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

  private void scanWord(String word) {
    switch (word) {
      case "BEGIN", "CASE" -> openBlocks++;
      case "END" -> openBlocks--;
      case "TRAN", "TRANSACTION", "DISTRIBUTED" -> openBlocks -= lastWord.equals("BEGIN") ? 1 : 0;
      case "PROC", "PROCEDURE" -> needsGo |= !lastWord.equals("DROP");
      default -> needsGo |= word.equals("DECLARE");
    }
    lastWord = word;
  }

  private static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character) || "_@#$".indexOf(character) >= 0;
  }

  private boolean inCode() {
    return closingQuote == NONE && commentDepth == 0;
  }
}
