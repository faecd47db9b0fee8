package dev.sluice.plan.remote;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Writes expressions in a dialect, over given columns, or throws {@link Unsendable}. */
final class Translator {
  /** Range checks write their operand twice, so nested ones double in length. */
  private static final int LONGEST_VALUE = 4000;

  /** A subquery may list thousands of files. */
  private static final int LONGEST_WITH_SUBQUERY = 500_000;

  private static final int LONGEST_LIST = 5000;
  private static final String SUBQUERIES_STAY = "subqueries run in the gateway";

  private final Dialect dialect;
  private final List<Term> columns;
  private final @Nullable Subqueries subqueries;
  private final @Nullable Function<OuterRow.Value, Term> outerRow;

  Translator(Dialect dialect, List<Term> columns) {
    this(dialect, columns, null, null);
  }

  /** Without the last two, it refuses subqueries, and the values of a query around this one. */
  Translator(
      Dialect dialect,
      List<Term> columns,
      @Nullable Subqueries subqueries,
      @Nullable Function<OuterRow.Value, Term> outerRow) {
    this.dialect = dialect;
    this.columns = columns;
    this.subqueries = subqueries;
    this.outerRow = outerRow;
  }

  /** An expression to select. Unlike one to compute on, it may be a column of any type. */
  Term select(RexNode node) {
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    }
    if (node instanceof RexCall call && Conversions.keepsValue(call)) {
      Term operand = select(call.getOperands().get(0));
      boolean sameReading = Rex.kind(call).isText() || operand.type().equals(Rex.type(call));
      if (operand.type().kind().isInteger() && Rex.kind(call) == TypeKind.DECIMAL) {
        return dialect.widened(operand.requireExact(), Rex.type(call));
      }
      return sameReading ? operand : operand.requireExact();
    }
    if (outerRow != null
        && node instanceof RexCall call
        && call.getOperator() instanceof OuterRow.Value value) {
      return outerRow.apply(value);
    }
    return node instanceof RexLiteral literal ? literal(literal) : computed((RexCall) node);
  }

  /** A term as it is compared, grouped or sorted. */
  String key(Term term) {
    TypeKind kind = term.requireExact().type().kind();
    if (kind.isFloating() && term.form() == Term.Form.COLUMN) {
      return dialect.exactFloat(term.sql());
    }
    return kind.isText() ? dialect.exactText(term.sql()) : term.sql();
  }

  /** As {@link #key}, for where the database may look at only the start of a text. */
  String sortable(Term term) {
    if (term.type().kind().isText() && term.type().precision() > dialect.longestSortedText()) {
      throw dialect.refuse("sorting or grouping long text");
    }
    return key(term);
  }

  String condition(RexNode node) {
    if (!(node instanceof RexCall call) || !isPredicate(call)) {
      return dialect.asCondition(key(select(node)));
    }
    List<RexNode> operands = call.getOperands();
    if (call.getOperator() instanceof Subquery) {
      return subquery(call);
    }
    if (Rex.isCall(call, Like.STANDARD)) {
      String pattern =
          Literals.constant(operands.get(1), String.class)
              .orElseThrow(() -> dialect.refuse("a computed pattern"));
      return "(" + dialect.like(key(select(operands.get(0))), withoutNul(pattern)) + ")";
    }
    return switch (call.getKind()) {
      case AND, OR ->
          operands.stream()
              .map(this::condition)
              .collect(joining(" " + call.getKind() + " ", "(", ")"));
      case NOT -> "(NOT " + condition(operands.get(0)) + ")";
      case IS_NULL, IS_NOT_NULL ->
          "("
              + select(operands.get(0)).requireExact().sql()
              + " "
              + call.getOperator().getName()
              + ")";
      default -> compare(call, operands.stream().map(this::select).map(this::key).toList());
    };
  }

  /**
   * The condition on bare columns, in their own collation. It keeps at least the rows that the
   * exact one does, and lets the source use an index.
   */
  Optional<String> widerCondition(RexNode node) {
    if (!(node instanceof RexCall call)
        || !(call.isA(SqlKind.BINARY_COMPARISON) || Rex.isCall(call, Comparisons.IN))) {
      return Optional.empty();
    }
    boolean isEquality = call.getKind() == SqlKind.EQUALS || Rex.isCall(call, Comparisons.IN);
    List<String> operands = new ArrayList<>();
    try {
      List<Term> terms =
          call.getOperands().stream().map(this::select).map(Term::requireExact).toList();
      if (terms.stream()
          .anyMatch(term -> term.type().kind().isFloating() && !key(term).equals(term.sql()))) {
        return Optional.empty();
      }
      boolean isText = terms.get(0).type().kind().isText();
      // Two text columns may have collations that conflict.
      if (isText
          && (!isEquality || terms.stream().filter(term -> term.bare() != null).count() > 1)) {
        return Optional.empty();
      }
      for (int i = 0; i < terms.size(); i++) {
        Term term = terms.get(i);
        boolean safeText =
            Literals.constant(call.getOperands().get(i), String.class)
                .map(Dialect::isPlain)
                .orElse(true);
        if (term.bare() == null && (term.form() != Term.Form.CONSTANT || !safeText)) {
          return Optional.empty();
        }
        operands.add(term.bare() == null ? term.sql() : term.bare().sql());
      }
      return terms.stream().anyMatch(term -> term.bare() != null)
          ? Optional.of(compare(call, operands))
          : Optional.empty();
    } catch (Unsendable e) {
      return Optional.empty();
    }
  }

  private String compare(RexCall call, List<String> operands) {
    if (Rex.isCall(call, Comparisons.IN)) {
      if (operands.size() > LONGEST_LIST) {
        throw new Unsendable("the list has more than " + LONGEST_LIST + " values");
      }
      return "(" + operands.get(0) + " IN (" + String.join(", ", Util.skip(operands)) + "))";
    }
    if (call.getKind() == SqlKind.IS_DISTINCT_FROM
        || call.getKind() == SqlKind.IS_NOT_DISTINCT_FROM) {
      throw dialect.refuse(call.getOperator().getName());
    }
    return "(" + String.join(" " + call.getOperator().getName() + " ", operands) + ")";
  }

  private static boolean isPredicate(RexCall call) {
    return call.isA(SqlKind.BINARY_COMPARISON)
        || call.isA(
            EnumSet.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT, SqlKind.IS_NULL, SqlKind.IS_NOT_NULL))
        || Rex.isCall(call, Comparisons.IN)
        || Rex.isCall(call, Like.STANDARD)
        || (call.getOperator() instanceof Subquery query && query.form() != Subquery.Form.SCALAR);
  }

  private String subquery(RexCall call) {
    if (subqueries == null) {
      throw new Unsendable(SUBQUERIES_STAY);
    }
    return subqueries.sql(call, this);
  }

  private Term literal(RexLiteral literal) {
    Object value = Literals.value(literal);
    DataType type = Rex.type(literal);
    if (value instanceof String text) {
      return new Term(
          dialect.textLiteral(withoutNul(text)),
          DataType.nvarchar(text.length()),
          true,
          false,
          Term.Form.CONSTANT,
          null);
    }
    return new Term(
        dialect.literal(value, type),
        type.kind().isText() ? DataType.nvarchar(0) : type,
        true,
        value == null,
        Term.Form.CONSTANT,
        null);
  }

  private Term computed(RexCall call) {
    if (call.getOperator() instanceof Subquery && !isPredicate(call)) {
      DataType type = Rex.kind(call).isText() ? DataType.nvarchar(DataType.MAX) : Rex.type(call);
      return Term.computed(subquery(call), type);
    }
    if (call.getOperator() instanceof OuterRow.Value || call instanceof RexOver) {
      throw new Unsendable(
          call instanceof RexOver ? "window functions run in the gateway" : SUBQUERIES_STAY);
    }
    if (!RexUtil.containsInputRef(call) && !Rex.involvesSubquery(call)) {
      // It was not folded, so it fails or varies, and a database may evaluate it early or once.
      throw dialect.refuse("this constant expression");
    }
    String sql = isPredicate(call) ? dialect.asValue(condition(call)) : operation(call);
    if (sql.length() > (Rex.involvesSubquery(call) ? LONGEST_WITH_SUBQUERY : LONGEST_VALUE)) {
      throw new Unsendable("the expression is too long");
    }
    return Term.computed(
        sql, Rex.kind(call).isText() ? DataType.nvarchar(longestText(call)) : Rex.type(call));
  }

  private String operation(RexCall call) {
    if (call.getKind() == SqlKind.CASE) {
      return Lists.partition(call.getOperands(), 2).stream()
          .map(
              pair ->
                  (pair.size() == 2 ? "WHEN " + condition(pair.get(0)) + " THEN " : "ELSE ")
                      + key(select(Util.last(pair))))
          .collect(joining(" ", "CASE ", " END"));
    }
    List<Term> terms = call.getOperands().stream().map(this::select).toList();
    List<String> operands = terms.stream().map(this::key).toList();
    List<DataType> types = call.getOperands().stream().map(Rex::type).toList();
    if (call.getKind() == SqlKind.COALESCE) {
      return "COALESCE(" + String.join(", ", operands) + ")";
    }
    if (Rex.isCall(call, Conversions.CONVERT)) {
      boolean trims = types.get(0).kind().isText() && Rex.kind(call).isPadded();
      return trims
          ? dialect.function(Conversions.RTRIM, operands)
          : dialect.convert(operands.get(0), types.get(0), Rex.type(call));
    }
    Optional<Operation> arithmetic = Operation.of(call);
    if (arithmetic.isEmpty()) {
      return dialect.function(call.getOperator(), operands);
    }
    Operation operation = arithmetic.get();
    if (Rex.kind(call).isInteger()) {
      return dialect.integerArithmetic(operation, terms.get(0), terms.get(1), Rex.type(call));
    }
    if (Rex.kind(call) == TypeKind.FLOAT) {
      return dialect.floatArithmetic(operation, operands.get(0), operands.get(1));
    }
    if (Rex.kind(call) != TypeKind.DECIMAL) {
      throw dialect.refuse(operation.symbol() + " on " + Rex.kind(call).sqlName());
    }
    if (operation == Operation.DIVIDE || operation == Operation.REMAINDER) {
      return dialect.decimalDivision(
          operation, operands.get(0), types.get(0), operands.get(1), types.get(1), Rex.type(call));
    }
    return dialect.decimalArithmetic(
        operation, operands.get(0), types.get(0), operands.get(1), types.get(1), Rex.type(call));
  }

  /** From what the source holds, since a table may declare its text shorter than it is. */
  private int longestText(RexCall call) {
    long length = 0;
    for (RexNode operand : call.getOperands()) {
      if (Rex.kind(operand).isText()) {
        length +=
            operand instanceof RexCall inner && !Rex.involvesSubquery(inner)
                ? longestText(inner)
                : select(operand).type().precision();
      }
    }
    return (int) Math.min(length, DataType.MAX);
  }

  private String withoutNul(String text) {
    if (text.indexOf('\0') >= 0) {
      throw dialect.refuse("a NUL character");
    }
    return text;
  }
}
