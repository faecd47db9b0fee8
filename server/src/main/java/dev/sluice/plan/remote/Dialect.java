package dev.sluice.plan.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.database.Product;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of database says things. The defaults are standard SQL where every database agrees,
 * and a refusal where they do not.
 */
public abstract class Dialect {
  private static final Pattern PLAIN_TEXT = Pattern.compile("[A-Za-z0-9 _%.,:#@/+*=<>()!-]*");

  private final Product product;
  private final String name;

  Dialect(Product product, String name) {
    this.product = product;
    this.name = name;
  }

  public static Dialect of(Product product) {
    return switch (product) {
      case POSTGRESQL -> new PostgresDialect();
      case MARIADB -> new MariaDbDialect(product, "MariaDB", "utf8mb4_nopad_bin");
      case MYSQL -> new MariaDbDialect(product, "MySQL", "utf8mb4_0900_bin");
      case SQLITE -> new SqliteDialect();
      case SQL_SERVER -> new SqlServerDialect();
      case TRINO -> new TrinoDialect();
      case OTHER -> new Dialect(product, "another database") {};
    };
  }

  /** For work on files, which the gateway can do itself if the cluster gives up. */
  public static Dialect ofCluster() {
    return new ClusterDialect();
  }

  /** Whether a filter may hold a query of the same source. */
  public boolean takesSubqueries() {
    return false;
  }

  public String name() {
    return name;
  }

  /** Whether no quoting rule, escape or driver's marker applies, and any collation holds it. */
  static boolean isPlain(String text) {
    return PLAIN_TEXT.matcher(text).matches();
  }

  static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }

  static String infix(String left, Operation operation, String right) {
    return "(" + left + " " + operation.symbol() + " " + right + ")";
  }

  Unsendable refuse(String what) {
    return new Unsendable(what + " could mean something else in " + name);
  }

  /** Text that compares, groups and sorts by its UTF-8 bytes. */
  String exactText(String sql) {
    throw refuse("comparing text");
  }

  /** A float column's values, which then compare and compute as the engine's do. */
  String exactFloat(String sql) {
    return sql;
  }

  /** An integer as a decimal that holds all its values. */
  Term widened(Term integer, DataType decimal) {
    return integer;
  }

  String textLiteral(String text) {
    throw refuse("text");
  }

  /** Whether a text column that needs no cast is equal only to the same bytes. */
  boolean groupsBareTextExactly() {
    return false;
  }

  /** The most characters of text that the database looks at to sort or group. */
  int longestSortedText() {
    return DataType.MAX;
  }

  /** A constant other than text. */
  String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof Boolean truth) {
      return truth ? "1" : "0";
    }
    if (type.kind().isInteger() || type.kind().isFixedPoint()) {
      String number =
          value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
      return number.startsWith("-") ? "(" + number + ")" : number;
    }
    if (value instanceof LocalDate date) {
      return "DATE '" + date + "'";
    }
    if (value instanceof LocalDateTime moment) {
      return "TIMESTAMP '"
          + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ')
          + "'";
    }
    throw refuse("a " + type.kind().sqlName() + " constant");
  }

  /** A bit value as a condition. */
  String asCondition(String bit) {
    return bit;
  }

  /** A condition as a bit value. */
  String asValue(String condition) {
    return condition;
  }

  /** Integer arithmetic that fails, as ours does, when the result leaves the type. */
  String integerArithmetic(Operation operation, Term left, Term right, DataType type) {
    throw refuse("integer arithmetic");
  }

  /** An exact sum, difference or product. The types are the plan's. */
  String decimalArithmetic(
      Operation operation,
      String left,
      DataType leftType,
      String right,
      DataType rightType,
      DataType type) {
    throw refuse("decimal arithmetic");
  }

  /** A quotient that is cut at the type's scale, or a remainder. The types are the plan's. */
  String decimalDivision(
      Operation operation,
      String left,
      DataType leftType,
      String right,
      DataType rightType,
      DataType type) {
    throw refuse(operation.symbol() + " on decimal");
  }

  String floatArithmetic(Operation operation, String left, String right) {
    throw refuse(operation.symbol() + " on float");
  }

  /** A conversion that may fail or round, or that changes the kind of value. */
  String convert(String sql, DataType from, DataType to) {
    throw refuse("converting " + from + " to " + to);
  }

  /** A call of an operator whose definition says how to write it for this database. */
  String function(SqlOperator operator, List<String> operands) {
    Optional<String> template =
        operator instanceof ScalarOperator scalar
            ? scalar.sourceTemplate(product)
            : Optional.empty();
    return ScalarOperator.substitute(
        template.orElseThrow(() -> refuse(operator.getName())), operands);
  }

  /** A match with a pattern whose only special characters are % and _. */
  String like(String text, String pattern) {
    return text + " LIKE " + textLiteral(pattern.replace("!", "!!")) + " ESCAPE '!'";
  }

  String count(String operand) {
    return "COUNT(" + operand + ")";
  }

  /** SUM, as the given type. */
  String sum(String operand, DataType type) {
    throw refuse("SUM of " + type.kind().sqlName());
  }

  /** Whether a join without an index still takes less than the product of its sides. */
  public boolean hasHashJoin() {
    return true;
  }

  /** Whether the database builds an index for a join on plain columns. */
  boolean indexesJoinsItself() {
    return false;
  }

  String sortKey(String sql, boolean descending, boolean nullsFirst, boolean nullable) {
    if (nullable && nullsFirst == descending) {
      throw refuse("this order of NULLs");
    }
    return sql + (descending ? " DESC" : "");
  }

  /** The end of a query: its order, which may be empty, and its limit. */
  String limit(String order, long offset, long fetch) {
    return (order.isEmpty() ? "" : " ORDER BY " + order)
        + " LIMIT "
        + fetch
        + (offset == 0 ? "" : " OFFSET " + offset);
  }
}
