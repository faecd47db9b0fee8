package dev.sluice.plan.remote;

import dev.sluice.database.Product;
import dev.sluice.sql.expr.Operation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;

/**
 * MariaDB and MySQL. They compute every integer in 64 bits, divide by zero to NULL, and clamp in
 * CAST, so nothing is sent that relies on those.
 */
final class MariaDbDialect extends Dialect {

  private static final int LARGEST_SCALE = 30;

  /** What fits the smallest max_sort_length that a server may have, at four bytes each. */
  private static final int LONGEST_SORTED_TEXT = 255;

  private final String binaryCollation;

  MariaDbDialect(Product product, String name, String binaryCollation) {
    super(product, name);
    this.binaryCollation = binaryCollation;
  }

  @Override
  String exactText(String sql) {
    return "(CONVERT(" + sql + " USING utf8mb4) COLLATE " + binaryCollation + ")";
  }

  @Override
  String textLiteral(String text) {
    return isPlain(text) ? "'" + text + "'" : "_utf8mb4 X'" + hex(text) + "'";
  }

  @Override
  int longestSortedText() {
    return LONGEST_SORTED_TEXT;
  }

  @Override
  String integerArithmetic(Operation operation, Term left, Term right, DataType type) {
    boolean divides = operation == Operation.DIVIDE || operation == Operation.REMAINDER;
    if (divides && !right.sql().matches("[1-9][0-9]*")) {
      throw refuse("dividing by what could be zero");
    }
    String symbol = operation == Operation.DIVIDE ? "DIV" : operation.symbol();
    String result = "(" + signed(left.sql()) + " " + symbol + " " + signed(right.sql()) + ")";
    return divides ? result : checked(result, type);
  }

  @Override
  String decimalArithmetic(
      Operation operation,
      String left,
      DataType leftType,
      String right,
      DataType rightType,
      DataType type) {
    if (type.precision() == DataType.MAX_DIGITS || type.scale() > LARGEST_SCALE) {
      throw refuse("arithmetic that reaches 38 digits");
    }
    return infix(asDecimal(left, leftType), operation, asDecimal(right, rightType));
  }

  @Override
  String convert(String sql, DataType from, DataType to) {
    if (from.kind().isInteger() && to.kind().isInteger()) {
      return checked(signed(sql), to);
    }
    if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.DATETIME2) {
      return "CAST(" + sql + " AS DATETIME(6))";
    }
    return from.kind().isTimestamp() && to.kind() == TypeKind.DATE
        ? "CAST(" + sql + " AS DATE)"
        : super.convert(sql, from, to);
  }

  /** A sum of integers is a DECIMAL there; DIV makes it a BIGINT, or fails. */
  @Override
  String sum(String operand, DataType type) {
    if (type.kind() == TypeKind.BIGINT) {
      return "(SUM(" + operand + ") DIV 1)";
    }
    return type.kind() == TypeKind.DECIMAL ? "SUM(" + operand + ")" : super.sum(operand, type);
  }

  @Override
  public boolean hasHashJoin() {
    return false;
  }

  /** Shifts the value to the top of a BIGINT and back, which fails just when it leaves the type. */
  private String checked(String sql, DataType type) {
    int spareBits =
        switch (type.kind()) {
          case BIGINT -> 0;
          case INT -> Long.SIZE - Integer.SIZE;
          case SMALLINT -> Long.SIZE - Short.SIZE;
          default -> throw refuse("arithmetic in " + type);
        };
    return spareBits == 0
        ? sql
        : "(%s * %s DIV %s)".formatted(sql, 1L << spareBits, 1L << spareBits);
  }

  /** A difference of unsigned values would fail below zero. */
  private static String signed(String sql) {
    return "CAST(" + sql + " AS SIGNED)";
  }

  private static String asDecimal(String sql, DataType type) {
    return "CAST(" + sql + " AS DECIMAL(" + type.precision() + ", " + type.scale() + "))";
  }
}
