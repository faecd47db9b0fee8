package dev.sluice.sql.expr;

import static dev.sluice.database.Product.MARIADB;
import static dev.sluice.database.Product.MYSQL;
import static dev.sluice.database.Product.POSTGRESQL;
import static dev.sluice.database.Product.SQLITE;
import static dev.sluice.database.Product.TRINO;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Comparisons and IN: brings the operands to one type, and compares their {@link Keys}. */
public final class Comparisons {
  /** Operands: the value, then the list. */
  public static final ScalarOperator IN =
      ScalarOperator.of("IN", call -> "$0 IN (" + ScalarOperator.operandsFrom(1, call) + ")");

  private static final ScalarOperator NULL_IF =
      ScalarOperator.of("NULLIF", EngineSql.when("$0 = $1", "NULL", "$0"))
          .sentAs("NULLIF($0, $1)", POSTGRESQL, MARIADB, MYSQL, TRINO)
          .sentAs("nullif($0, $1)", SQLITE);

  private static final ImmutableSet<SqlKind> ORDERING =
      Sets.immutableEnumSet(
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL);

  private final Keys keys;

  public Comparisons(Keys keys) {
    this.keys = keys;
  }

  public RexNode equal(RexNode left, RexNode right) {
    return compare(SqlKind.EQUALS, left, right);
  }

  public RexNode compare(SqlKind kind, RexNode left, RexNode right) {
    List<RexNode> sides = List.of(left, right);
    if (ORDERING.contains(kind)
        && sides.stream()
            .allMatch(side -> !Rex.isUntyped(side) && Rex.kind(side) == TypeKind.DECIMAL)
        && !fitOneDecimal(sides)
        && inColumnType(sides).isEmpty()) {
      return Rex.type(left).scale() < Rex.type(right).scale()
          ? wideOrder(kind, left, right)
          : wideOrder(kind.reverse(), right, left);
    }
    List<RexNode> operands = comparable(kind, sides);
    if (kind == SqlKind.IS_DISTINCT_FROM || kind == SqlKind.IS_NOT_DISTINCT_FROM) {
      return Rex.call(operator(kind), DataType.BIT, false, operands);
    }
    return Rex.call(operator(kind), DataType.BIT, operands);
  }

  /** NULLIF. Where the value compares as it is, it is evaluated once. */
  public RexNode nullIf(RexNode value, RexNode other) {
    List<RexNode> sides = comparable(SqlKind.EQUALS, List.of(value, other));
    DataType type = Rex.type(value);
    return sides.get(0).equals(value)
        ? Rex.call(NULL_IF, type, true, sides)
        : Rex.caseOf(
            List.of(Rex.call(SqlStdOperatorTable.EQUALS, DataType.BIT, sides)),
            List.of(Literals.nullOf(type), Conversions.implicit(value, type)));
  }

  public RexNode in(RexNode value, List<RexNode> list) {
    long kinds =
        list.stream()
            .filter(item -> !Rex.isUntyped(item))
            .map(item -> family(Rex.kind(item)))
            .distinct()
            .count();
    if (list.size() == 1 || kinds > 1) {
      // Each item meets the value in its own type.
      return Rex.or(list.stream().map(item -> equal(value, item)).toList());
    }
    List<RexNode> operands = new ArrayList<>(list);
    operands.add(0, value);
    return Rex.call(IN, DataType.BIT, comparable(SqlKind.EQUALS, operands));
  }

  /** The operands as keys of one engine type, which compare as this kind of comparison needs. */
  public List<RexNode> comparable(SqlKind kind, List<RexNode> operands) {
    return inOneType(operands).stream()
        .map(operand -> ORDERING.contains(kind) ? keys.order(operand) : keys.equality(operand))
        .toList();
  }

  private static List<RexNode> inOneType(List<RexNode> operands) {
    DataType common = Conversions.commonType(operands);
    if (common.kind().isText()) {
      boolean padded = operands.stream().anyMatch(operand -> Rex.kind(operand).isPadded());
      return operands.stream().map(operand -> asText(operand, common, padded)).toList();
    }
    return inColumnType(operands)
        .orElseGet(
            () ->
                common.kind() == TypeKind.DECIMAL && !fitOneDecimal(operands)
                    ? operands.stream().map(operand -> digits(operand, common)).toList()
                    : Conversions.implicit(operands, withoutLoss(common, operands)));
  }

  /**
   * Quicker than keys of digits. If the coarser number does not fit at the finer one's scale, it is
   * the larger in size, so its sign decides.
   */
  private static RexNode wideOrder(SqlKind kind, RexNode coarser, RexNode finer) {
    DataType type = DataType.decimal(DataType.MAX_DIGITS, Rex.type(finer).scale());
    String template =
        "coalesce(TRY_CAST($0 AS %1$s) %2$s CAST($1 AS %1$s), CASE WHEN $1 IS NOT NULL THEN $0 %2$s 0 END)"
            .formatted(EngineSql.type(type), kind.sql);
    ScalarOperator operator =
        ScalarOperator.of(kind.name(), template).sentAs("CAST(" + template + " AS integer)", TRINO);
    return Rex.call(operator, DataType.BIT, coarser, finer);
  }

  private static boolean fitOneDecimal(List<RexNode> operands) {
    List<DataType> numbers =
        operands.stream().filter(Comparisons::isNumber).map(Rex::type).toList();
    int whole = numbers.stream().mapToInt(TypeRules::wholeDigits).max().orElse(0);
    return numbers.stream().allMatch(type -> whole + type.scale() <= DataType.MAX_DIGITS);
  }

  private static RexNode digits(RexNode operand, DataType common) {
    DataType own = Rex.type(operand);
    return Keys.digits(
        Conversions.implicit(
            operand, isNumber(operand) ? DataType.decimal(own.precision(), own.scale()) : common));
  }

  private static boolean isNumber(RexNode operand) {
    return !Rex.isUntyped(operand)
        && (Rex.kind(operand).isNumeric() || Rex.kind(operand) == TypeKind.BIT);
  }

  /** Where only constants meet a column, and they fit its type, the column is left as it is. */
  private static Optional<List<RexNode>> inColumnType(List<RexNode> operands) {
    List<RexNode> variables =
        operands.stream().filter(operand -> !(operand instanceof RexLiteral)).toList();
    if (variables.size() != 1 || Rex.isUntyped(variables.get(0))) {
      return Optional.empty();
    }
    DataType type = Rex.type(variables.get(0));
    List<RexNode> converted = new ArrayList<>();
    for (RexNode operand : operands) {
      Optional<RexNode> exact =
          Rex.isUntyped(operand) || Rex.type(operand).equals(type)
              ? Optional.of(Conversions.implicit(operand, type))
              : ConstantConversion.lossless(operand, type);
      if (exact.isEmpty()) {
        return Optional.empty();
      }
      converted.add(exact.get());
    }
    return Optional.of(converted);
  }

  /** The common type of dates may give up precision or range, which a comparison must not. */
  private static DataType withoutLoss(DataType common, List<RexNode> operands) {
    boolean allDates =
        operands.stream()
            .map(Rex::kind)
            .allMatch(kind -> kind == TypeKind.DATE || kind.isTimestamp());
    return allDates && common.kind().isTimestamp() ? DataType.DATETIME2 : common;
  }

  /** Beside a char, whose padding is ignored, so are the other side's trailing blanks. */
  private static RexNode asText(RexNode operand, DataType common, boolean besideChar) {
    DataType own = Rex.type(operand);
    TypeKind kind = own.kind().isText() ? own.kind() : common.kind();
    if (besideChar) {
      kind = kind.isNational() ? TypeKind.NCHAR : TypeKind.CHAR;
    }
    int length = own.kind().isText() ? own.precision() : common.precision();
    return Conversions.implicit(
        operand, DataType.sized(kind, length).withCollation(common.collation()));
  }

  private static TypeKind family(TypeKind kind) {
    if (kind.isText()) {
      return TypeKind.VARCHAR;
    }
    return kind.isInteger() || kind == TypeKind.DECIMAL ? TypeKind.DECIMAL : kind;
  }

  public static SqlOperator operator(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> SqlStdOperatorTable.EQUALS;
      case NOT_EQUALS -> SqlStdOperatorTable.NOT_EQUALS;
      case LESS_THAN -> SqlStdOperatorTable.LESS_THAN;
      case LESS_THAN_OR_EQUAL -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case GREATER_THAN -> SqlStdOperatorTable.GREATER_THAN;
      case GREATER_THAN_OR_EQUAL -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
      case IS_DISTINCT_FROM -> SqlStdOperatorTable.IS_DISTINCT_FROM;
      case IS_NOT_DISTINCT_FROM -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
      default -> throw new IllegalArgumentException("Not a comparison: " + kind);
    };
  }
}
