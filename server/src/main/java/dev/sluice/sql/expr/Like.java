package dev.sluice.sql.expr;

import com.google.common.base.CharMatcher;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The LIKE predicate. */
public final class Like {
  /** Standard LIKE with no escape character. The pattern is a constant. */
  public static final ScalarOperator STANDARD = ScalarOperator.of("LIKE", "$0 LIKE $1");

  private static final ScalarOperator MATCHES =
      ScalarOperator.of("MATCHES", "regexp_full_match($0, $1)");
  private static final ScalarOperator TO_REGEX =
      ScalarOperator.of("LIKE_REGEX", HostFunction.LIKE_REGEX.call("$0", "$1"));

  /** Lets a match ignore blanks after the value, but not after the pattern. */
  private static final ScalarOperator THEN_BLANKS = ScalarOperator.of("THEN_BLANKS", "$0 || ' *'");

  /** The pattern after its leading %, which a group then stands for. A lone % matches at once. */
  private static final ScalarOperator POSITION_REGEX =
      ScalarOperator.of(
          "POSITION_REGEX",
          "CASE WHEN starts_with($0, '%') AND ltrim($0, '%') <> '' THEN '(?s)^(.*?)' || "
              + HostFunction.LIKE_REGEX.call("ltrim($0, '%')", "''")
              + " ELSE '^()' || "
              + HostFunction.LIKE_REGEX.call("$0", "''")
              + " END");

  private static final ScalarOperator POSITION =
      ScalarOperator.of(
          "PATINDEX",
          "CASE WHEN regexp_full_match($0, $1) THEN length(regexp_extract($0, $1 || '\\z', 1)) + 1 WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN 0 END");

  private static final DataType REGEX = DataType.varchar(DataType.MAX);

  private Like() {}

  public static RexNode of(RexNode value, RexNode pattern, @Nullable RexNode escape, Keys keys) {
    RexNode text = Rex.kind(value).isText() ? value : Conversions.toText(value);
    RexNode wanted = Conversions.toText(pattern);
    RexNode escapeText = escape == null ? Literals.of("") : Conversions.toText(escape);
    Collation collation = keys.collation(Conversions.commonType(List.of(text, wanted)));
    boolean ignoresBlanks = !collation.isExact() || Rex.kind(text).isPadded();
    Optional<String> standard =
        constantPattern(wanted, escapeText).flatMap(LikePattern::toStandard);
    if (standard.isPresent() && !ignoresBlanks) {
      return Rex.call(STANDARD, DataType.BIT, text, Literals.of(standard.get()));
    }
    if (standard.isPresent() && cannotMatchTrailingBlanks(standard.get())) {
      RexNode collated = Conversions.implicit(text, Rex.type(text).withCollation(collation));
      return Rex.call(
          STANDARD,
          DataType.BIT,
          standard.get().endsWith("%") ? Keys.fold(collated, collation) : keys.equality(collated),
          Keys.fold(Literals.of(standard.get()), collation));
    }
    RexNode regex =
        Rex.call(TO_REGEX, REGEX, Keys.fold(wanted, collation), Keys.fold(escapeText, collation));
    return Rex.call(
        MATCHES,
        DataType.BIT,
        Keys.fold(Conversions.toText(text), collation),
        ignoresBlanks ? Rex.call(THEN_BLANKS, REGEX, regex) : regex);
  }

  /** PATINDEX: where the pattern's first character other than % matches, or 0. */
  public static RexNode position(RexNode pattern, RexNode value, Keys keys) {
    RexNode text = Conversions.toText(value);
    RexNode wanted = Conversions.toText(pattern);
    Collation collation = keys.collation(Conversions.commonType(List.of(text, wanted)));
    RexNode regex = Rex.call(POSITION_REGEX, REGEX, Keys.fold(wanted, collation));
    boolean ignoresBlanks = !collation.isExact() || Rex.kind(value).isPadded();
    return Rex.call(
        POSITION,
        DataType.INT,
        Keys.fold(text, collation),
        ignoresBlanks ? Rex.call(THEN_BLANKS, REGEX, regex) : regex);
  }

  /** If so, matching the trimmed value gives the same answer. */
  private static boolean cannotMatchTrailingBlanks(String pattern) {
    String fixedEnd = CharMatcher.is('%').trimTrailingFrom(pattern);
    return !fixedEnd.endsWith(" ") && !fixedEnd.endsWith("_");
  }

  private static Optional<LikePattern> constantPattern(RexNode pattern, RexNode escape) {
    return Literals.constant(pattern, String.class)
        .flatMap(
            text ->
                Literals.constant(escape, String.class).map(each -> LikePattern.parse(text, each)));
  }
}
