package dev.sluice.sql.expr;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Optional;

/** A T-SQL LIKE pattern: {@code %}, {@code _}, {@code [a-c]}, {@code [^a-c]} and an escape. */
public final class LikePattern {
  private static final String NOTHING = "[^\\x{0}-\\x{10FFFF}]";

  private final StringBuilder regex = new StringBuilder("(?s)");
  private final StringBuilder standard = new StringBuilder();
  private boolean isStandard = true;

  private LikePattern() {}

  /** Parses a pattern. The escape is one character, or empty for none. */
  public static LikePattern parse(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT, "The ESCAPE of LIKE must be one character.");
    }
    int escapePoint = escape.isEmpty() ? -1 : escape.codePointAt(0);
    int[] points = pattern.codePoints().toArray();
    LikePattern result = new LikePattern();
    for (int i = 0; i < points.length; i++) {
      if (points[i] == escapePoint) {
        if (++i < points.length) {
          result.addLiteral(points[i]);
        } else {
          result.addRegex(NOTHING);
        }
      } else if (points[i] == '[') {
        i = result.addSet(points, i + 1, escapePoint);
      } else if (points[i] == '%' || points[i] == '_') {
        result.regex.append(points[i] == '%' ? ".*" : ".");
        result.standard.appendCodePoint(points[i]);
      } else {
        result.addLiteral(points[i]);
      }
    }
    return result;
  }

  /** For a full match by RE2. */
  public String toRegex() {
    return regex.toString();
  }

  /** The pattern for standard LIKE with no escape, where that can say the same. */
  public Optional<String> toStandard() {
    return isStandard ? Optional.of(standard.toString()) : Optional.empty();
  }

  private void addLiteral(int point) {
    regex.append(quote(point));
    standard.appendCodePoint(point);
    isStandard &= point != '%' && point != '_';
  }

  private void addRegex(String part) {
    regex.append(part);
    isStandard = false;
  }

  /** Returns the index of the closing bracket. A set that is empty or open matches nothing. */
  private int addSet(int[] points, int start, int escapePoint) {
    boolean negated = start < points.length && points[start] == '^';
    StringBuilder members = new StringBuilder();
    int i = negated ? start + 1 : start;
    for (; i < points.length && points[i] != ']'; i++) {
      if (points[i] == escapePoint && i + 1 < points.length) {
        i++;
      }
      if (i + 2 < points.length && points[i + 1] == '-' && points[i + 2] != ']') {
        if (points[i] <= points[i + 2]) {
          members.append(quote(points[i])).append('-').append(quote(points[i + 2]));
        }
        i += 2;
      } else {
        members.append(quote(points[i]));
      }
    }
    boolean matchesSome = i < points.length && !members.isEmpty();
    addRegex(matchesSome ? "[" + (negated ? "^" : "") + members + "]" : NOTHING);
    return i;
  }

  private static String quote(int point) {
    return Character.isLetterOrDigit(point)
        ? Character.toString(point)
        : "\\x{" + Integer.toHexString(point) + "}";
  }
}
