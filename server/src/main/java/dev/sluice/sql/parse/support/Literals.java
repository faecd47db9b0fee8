package dev.sluice.sql.parse.support;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.type.DataType;
import java.util.HexFormat;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Builds literals from tokens. */
public final class Literals {
  /** Digits that always fit an int. */
  private static final int SMALL_DIGITS = 9;

  private Literals() {}

  /** It has no charset, so it holds any Unicode text. */
  public static SqlNode string(SourceToken token) {
    return SqlLiteral.createCharString(token.value(), token.pos());
  }

  public static SqlNode number(SourceToken token) {
    String text = token.value();
    if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      return approximate(token);
    }
    String digits = significant(text, token);
    SqlNode number = SqlLiteral.createExactNumeric(digits, token.pos());
    // To Calcite "1." is the integer 1, but in T-SQL it is a decimal: 1./2 is 0.5.
    return digits.endsWith(".")
        ? Calls.cast(token.pos(), number, DataType.decimal(digits.length() - 1, 0))
        : number;
  }

  public static SqlNode money(SourceToken token) {
    String digits = significant(token.value().substring(1), token);
    return TSqlOperators.MONEY.createCall(
        token.pos(), SqlLiteral.createExactNumeric(digits, token.pos()));
  }

  public static SqlNode binary(SourceToken token) {
    String hex = token.value().substring(2);
    byte[] bytes = HexFormat.of().parseHex(hex.length() % 2 == 0 ? hex : "0" + hex);
    return SqlLiteral.createBinaryString(bytes, token.pos());
  }

  /** A length, precision or scale. */
  public static int smallNumber(SourceToken token) {
    String digits = significant(token.value(), token);
    if (digits.length() > SMALL_DIGITS) {
      throw Errors.invalid(digits + " is too large for a length or a precision.", token);
    }
    return Integer.parseInt(digits);
  }

  public static String intervalAmount(SourceToken token) {
    String amount = token.value();
    if (amount.isBlank() || amount.length() > DataType.MAX_DIGITS) {
      throw Errors.invalid("An INTERVAL needs an amount, as in INTERVAL '3' MONTH.", token);
    }
    return amount;
  }

  private static SqlNode approximate(SourceToken token) {
    double value = Double.parseDouble(token.value());
    if (Double.isInfinite(value)) {
      throw Errors.at(ErrorCode.OVERFLOW, "The number is out of range for float.", token);
    }
    return SqlLiteral.createApproxNumeric(Double.toString(value), token.pos());
  }

  /** The number without its leading zeros, if it is within the limit. */
  private static String significant(String number, SourceToken token) {
    int first = 0;
    while (first < number.length() && number.charAt(first) == '0') {
      first++;
    }
    String digits = number.substring(first);
    if (digits.length() - (digits.contains(".") ? 1 : 0) > DataType.MAX_DIGITS) {
      throw Errors.at(
          ErrorCode.LIMIT_EXCEEDED,
          "A number has more than %s digits. Round it, or write it as a float such as 1.5E40."
              .formatted(DataType.MAX_DIGITS),
          token);
    }
    return digits.isEmpty() || digits.equals(".") ? "0" + digits : digits;
  }
}
