package dev.sluice.sql.parse.support;

import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A piece of {@code source}, from {@code start} up to {@code end}. */
public record Lexeme(Kind kind, String source, int start, int end, SqlParserPos pos) {
  private static final Pattern SECRET_ASSIGNMENT =
      Pattern.compile("(?i)(?:SECRET|PASSWORD|CONNECTION_OPTIONS)\\s*+=\\s*+N?\\z");

  public enum Kind {
    WORD,
    QUOTED_NAME,
    VARIABLE,
    STRING,
    NATIONAL_STRING,
    INTEGER,
    FRACTION,
    MONEY,
    BINARY,
    SYMBOL,
    COMMENT,
    /** A line that holds only GO, and perhaps a count. */
    GO,
    /** A string, quoted name or comment that is never closed. */
    UNCLOSED,
    END
  }

  public String text() {
    return source.substring(start, end);
  }

  /** The text, without the quotes of a string or a name. */
  public String value() {
    if (!isString() && kind != Kind.QUOTED_NAME) {
      return text();
    }
    String quote = source.substring(end - 1, end);
    int opening = kind == Kind.NATIONAL_STRING ? 2 : 1;
    return source.substring(start + opening, end - 1).replace(quote + quote, quote);
  }

  public boolean isString() {
    return kind == Kind.STRING || kind == Kind.NATIONAL_STRING;
  }

  /** Whether this is the given symbol or upper-case word, unquoted and in any case. */
  public boolean is(String wordOrSymbol) {
    return is(wordOrSymbol, 0, wordOrSymbol.length());
  }

  boolean is(String phrase, int from, int to) {
    if (end - start != to - from || (kind != Kind.WORD && kind != Kind.SYMBOL)) {
      return false;
    }
    for (int i = 0; i < to - from; i++) {
      if (asciiUpperCase(source.charAt(start + i)) != phrase.charAt(from + i)) {
        return false;
      }
    }
    return true;
  }

  /** The text as a keyword is spelled. Only ASCII is folded: a dotless i makes no keyword. */
  public String keyword() {
    char[] letters = new char[end - start];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = asciiUpperCase(source.charAt(start + i));
    }
    return new String(letters);
  }

  /** Whether this names an option whose value is a secret. */
  public boolean isSecretName() {
    return is("SECRET") || is("PASSWORD") || is("OLD_PASSWORD") || is("CONNECTION_OPTIONS");
  }

  /** Whether an earlier quote is missing, so that this string ends where a secret should start. */
  public boolean endsBeforeSecret() {
    return isString() && SECRET_ASSIGNMENT.matcher(source).region(start, end - 1).find();
  }

  private static char asciiUpperCase(char c) {
    return c >= 'a' && c <= 'z' ? (char) (c - 'a' + 'A') : c;
  }

  /** Leaves out the source, which may hold a secret. */
  @Override
  public String toString() {
    return kind + " at " + pos;
  }
}
