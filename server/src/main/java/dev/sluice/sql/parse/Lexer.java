package dev.sluice.sql.parse;

import dev.sluice.sql.parse.support.Lexeme;
import dev.sluice.sql.parse.support.Lexeme.Kind;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Cuts any text into lexemes. It never fails, so that text which does not parse can be masked. */
final class Lexer {
  private static final List<String> PAIRS = List.of("<>", "<=", ">=", "!=", "!<", "!>", "||");
  private static final Pattern GO_LINE =
      Pattern.compile("[Gg][Oo](\\h++\\d++)?(?=[\\h;]*+(?:--|/\\*|[\\r\\n]|\\z))");
  private static final int ZERO_WIDTH_SPACE = 0x200B;
  private static final int BYTE_ORDER_MARK = 0xFEFF;
  private static final int NEXT_LINE = 0x85;

  private final String text;
  private int offset;

  /** How far lines have been counted. */
  private int counted;

  private int line = 1;
  private int lineStart;
  private int previousLine;

  Lexer(String text) {
    this.text = text;
  }

  /** After the last lexeme, one of kind END on every call. */
  Lexeme next() {
    skipWhile(Lexer::isBlank);
    int start = offset;
    countLinesTo(start);
    int firstLine = line;
    int firstColumn = start - lineStart + 1;
    Kind kind = scan();
    int last = Math.max(start, offset - 1);
    countLinesTo(last);
    previousLine = line;
    SqlParserPos pos = new SqlParserPos(firstLine, firstColumn, line, last - lineStart + 1);
    return new Lexeme(kind, text, start, offset, pos);
  }

  private Kind scan() {
    if (offset == text.length()) {
      return Kind.END;
    }
    int first = text.codePointAt(offset);
    char second = charAt(offset + 1);
    if (first == '-' && second == '-') {
      skipWhile(c -> c != '\n' && c != '\r');
      return Kind.COMMENT;
    } else if (first == '/' && second == '*') {
      return blockComment();
    } else if (first == '\'') {
      return quoted('\'', Kind.STRING);
    } else if ((first == 'N' || first == 'n') && second == '\'') {
      offset++;
      return quoted('\'', Kind.NATIONAL_STRING);
    } else if (first == '[' || first == '"') {
      return quoted(first == '[' ? ']' : '"', Kind.QUOTED_NAME);
    } else if (first == '0' && (second == 'x' || second == 'X')) {
      offset += 2;
      skipWhile(HexFormat::isHexDigit);
      return Kind.BINARY;
    } else if (startsNumber(offset)) {
      Kind kind = decimal();
      return exponent() ? Kind.FRACTION : kind;
    } else if (first == '$' && startsNumber(offset + 1)) {
      offset++;
      decimal();
      return Kind.MONEY;
    } else if (Character.isLetter(first) || first == '_' || first == '#' || first == '@') {
      return word(first);
    }
    offset += isPair() ? 2 : Character.charCount(first);
    return Kind.SYMBOL;
  }

  private boolean isPair() {
    for (String pair : PAIRS) {
      if (text.startsWith(pair, offset)) {
        return true;
      }
    }
    return false;
  }

  private Kind word(int first) {
    if (line > previousLine && (first == 'G' || first == 'g')) {
      Matcher go = GO_LINE.matcher(text).region(offset, text.length());
      if (go.lookingAt()) {
        offset = go.end();
        return Kind.GO;
      }
    }
    skipWhile(Lexer::isNamePart);
    return first == '@' ? Kind.VARIABLE : Kind.WORD;
  }

  private Kind quoted(char close, Kind kind) {
    do {
      int closing = text.indexOf(close, offset + 1);
      if (closing < 0) {
        offset = text.length();
        return Kind.UNCLOSED;
      }
      offset = closing + 1;
    } while (charAt(offset) == close);
    return kind;
  }

  private Kind blockComment() {
    int depth = 0;
    while (offset < text.length()) {
      if (text.startsWith("/*", offset)) {
        depth++;
        offset += 2;
      } else if (text.startsWith("*/", offset)) {
        offset += 2;
        if (--depth == 0) {
          return Kind.COMMENT;
        }
      } else {
        offset++;
      }
    }
    return Kind.UNCLOSED;
  }

  private boolean startsNumber(int index) {
    return isDigit(charAt(index)) || (charAt(index) == '.' && isDigit(charAt(index + 1)));
  }

  private Kind decimal() {
    skipWhile(Lexer::isDigit);
    if (charAt(offset) != '.') {
      return Kind.INTEGER;
    }
    offset++;
    skipWhile(Lexer::isDigit);
    return Kind.FRACTION;
  }

  private boolean exponent() {
    int digits = offset + (charAt(offset + 1) == '+' || charAt(offset + 1) == '-' ? 2 : 1);
    if ((charAt(offset) != 'e' && charAt(offset) != 'E') || !isDigit(charAt(digits))) {
      return false;
    }
    offset = digits;
    skipWhile(Lexer::isDigit);
    return true;
  }

  private void skipWhile(IntPredicate test) {
    while (offset < text.length() && test.test(text.codePointAt(offset))) {
      offset += Character.charCount(text.codePointAt(offset));
    }
  }

  private void countLinesTo(int end) {
    for (; counted < end; counted++) {
      char c = text.charAt(counted);
      if (c == '\n' || (c == '\r' && charAt(counted + 1) != '\n')) {
        line++;
        lineStart = counted + 1;
      }
    }
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isNamePart(int c) {
    return (Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c))
        || c == '#'
        || c == '$'
        || c == '@';
  }

  private static boolean isBlank(int c) {
    return Character.isWhitespace(c)
        || Character.isSpaceChar(c)
        || c == NEXT_LINE
        || c == ZERO_WIDTH_SPACE
        || c == BYTE_ORDER_MARK;
  }
}
