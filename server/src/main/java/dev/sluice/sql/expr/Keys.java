package dev.sluice.sql.expr;

import static dev.sluice.database.Product.TRINO;

import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import org.apache.calcite.rex.RexNode;

/**
 * The values by which an expression is grouped, compared and sorted. For most types that is the
 * value itself. Text in a blind collation, datetimeoffset and uniqueidentifier need a key, so that
 * plans hold only exact comparisons and no rule or source has to know about collations.
 */
public final class Keys {
  /** The engine's rtrim is slow even with nothing to trim, so a column is looked at first. */
  public static final ScalarOperator TRIM_BLANKS =
      ScalarOperator.of(
              "TRIM_BLANKS",
              call ->
                  Conversions.underlyingColumn(call.getOperands().get(0)).isPresent()
                      ? EngineSql.when("suffix($0, ' ')", "rtrim($0, ' ')", "$0")
                      : "rtrim($0, ' ')")
          .sentAs("rtrim($0, ' ')", TRINO);

  public static final ScalarOperator FOLD_CASE = ScalarOperator.of("FOLD_CASE", "lower($0)");
  private static final ScalarOperator FOLD_ACCENTS =
      ScalarOperator.of("FOLD_ACCENTS", "strip_accents($0)");

  /** The text itself breaks ties, so that only equal keys sort as equal. */
  private static final ScalarOperator DICTIONARY_ORDER =
      ScalarOperator.of("DICTIONARY_ORDER", "icu_sort_key($0, 'en') || $0");

  /** SQL Server compares the last group first, and the first three by their low byte first. */
  private static final ScalarOperator GUID_ORDER =
      ScalarOperator.of(
          "GUID_ORDER",
          "array_to_string(list_select(string_split(CAST($0 AS VARCHAR), ''), [25, 26, 27, 28, 29, 30, 31, 32,"
              + " 33, 34, 35, 36, 20, 21, 22, 23, 17, 18, 15, 16, 12, 13, 10, 11, 7, 8, 5, 6, 3, 4, 1, 2]), '')");

  /** The sign, then 38 digits on each side of the point, which count downwards below zero. */
  private static final ScalarOperator DIGITS = ScalarOperator.of("DIGITS", digitsTemplate());

  private static final DataType KEY = DataType.varchar(DataType.MAX).withCollation(Collation.EXACT);

  private final Collation defaultCollation;

  public Keys(Collation defaultCollation) {
    this.defaultCollation = defaultCollation;
  }

  public Collation collation(DataType text) {
    Collation collation = text.collation();
    return collation == null ? defaultCollation : collation;
  }

  /** Equal exactly when the values are. */
  public RexNode equality(RexNode value) {
    DataType type = Rex.type(value);
    if (type.kind() == TypeKind.DATETIMEOFFSET) {
      return Rex.call(TemporalSql.INSTANT, DataType.BIGINT, value);
    }
    if (!type.kind().isText() || collation(type).isExact()) {
      return value;
    }
    return fold(
        type.kind().isPadded() ? value : Rex.call(TRIM_BLANKS, KEY, value), collation(type));
  }

  /** Whether the call is a step of {@link #equality} on text, which no text makes fail. */
  static boolean isEqualityKey(RexNode node) {
    return Rex.isCall(node, TRIM_BLANKS)
        || Rex.isCall(node, FOLD_CASE)
        || Rex.isCall(node, FOLD_ACCENTS);
  }

  /** Ordered as the values are. */
  public RexNode order(RexNode value) {
    DataType type = Rex.type(value);
    if (type.kind() == TypeKind.UNIQUEIDENTIFIER) {
      return Rex.call(GUID_ORDER, KEY, value);
    }
    return type.kind().isText() && !collation(type).isExact()
        ? Rex.call(DICTIONARY_ORDER, KEY, equality(value))
        : equality(value);
  }

  /** Ordered as decimals are, whatever their types: for those that no one type can hold. */
  static RexNode digits(RexNode decimal) {
    return Rex.call(DIGITS, KEY, decimal);
  }

  private static String digitsTemplate() {
    String part = "split_part(CAST(abs($0) AS VARCHAR), '.', ";
    String digits = "lpad(" + part + "1), 38, '0') || rpad(" + part + "2), 38, '0')";
    return EngineSql.when(
        "$0 < 0",
        "'0' || translate(" + digits + ", '0123456789', '9876543210')",
        "'1' || " + digits);
  }

  /** Text with the differences that the collation ignores taken out, but for trailing blanks. */
  public static RexNode fold(RexNode text, Collation collation) {
    RexNode folded = collation.ignoresAccents() ? Rex.call(FOLD_ACCENTS, KEY, text) : text;
    return collation.ignoresCase() ? Rex.call(FOLD_CASE, KEY, folded) : folded;
  }
}
