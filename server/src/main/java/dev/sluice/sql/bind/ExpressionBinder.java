package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.sql.ast.TypeNode;
import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Collations;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Offsets;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Styles;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Binds scalar expressions and conditions over one scope. */
final class ExpressionBinder {
  private final RowScope scope;
  private final Environment environment;
  private final Comparisons comparisons;
  private final CallBinder calls;

  ExpressionBinder(RowScope scope, Environment environment, CallBinder.Place place) {
    this.scope = scope;
    this.environment = environment;
    this.comparisons = new Comparisons(environment.keys());
    this.calls = new CallBinder(scope, environment, place);
  }

  /** For a clause that allows neither aggregates nor windows. */
  static ExpressionBinder plain(RowScope scope, Environment environment, String clause) {
    return new ExpressionBinder(scope, environment, new CallBinder.Place(clause, null, false));
  }

  static ExpressionBinder having(RowScope scope, Environment environment, Grouping grouping) {
    return new ExpressionBinder(
        scope, environment, new CallBinder.Place("HAVING", grouping, false));
  }

  static ExpressionBinder selecting(RowScope scope, Environment environment, Grouping grouping) {
    return new ExpressionBinder(
        scope, environment, new CallBinder.Place("the select list", grouping, true));
  }

  RexNode bind(SqlNode node) {
    return environment
        .binding()
        .descend(node, () -> environment.binding().limitSize(dispatch(node)));
  }

  RexNode condition(SqlNode node) {
    RexNode condition = bind(node);
    if (!Rex.isUntyped(condition) && Rex.kind(condition) != TypeKind.BIT) {
      throw Nodes.error(
          node,
          ErrorCode.TYPE_MISMATCH,
          "A condition is expected here, but this is of type %s. Compare it with something."
              .formatted(Rex.type(condition)));
    }
    return Conversions.implicit(condition, DataType.BIT);
  }

  private RexNode dispatch(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      if (name.isStar()) {
        throw new SluiceException(
            ErrorCode.SYNTAX, "* can stand only in a select list or in COUNT(*).");
      }
      return scope.resolve(name.names);
    }
    if (node instanceof SqlLiteral literal) {
      return LiteralBinder.bind(literal);
    }
    if (node instanceof SqlDynamicParam parameter) {
      return environment.binding().parameter(parameter.getIndex());
    }
    if (node.isA(SqlKind.QUERY) || node.getKind() == SqlKind.SCALAR_QUERY) {
      return subqueries().scalar(node);
    }
    if (node instanceof SqlCase choice) {
      return caseOf(choice);
    }
    if (!(node instanceof SqlCall call)) {
      throw Nodes.unsupported(node, "A list of values here");
    }
    return predicate(call).or(() -> operation(call)).orElseGet(() -> calls.bind(call, this));
  }

  private Optional<RexNode> predicate(SqlCall call) {
    SqlKind kind = call.getKind();
    return Optional.ofNullable(
        switch (kind) {
          case AND -> Rex.and(Nodes.chain(call).stream().map(this::condition).toList());
          case OR -> Rex.or(Nodes.chain(call).stream().map(this::condition).toList());
          case NOT -> Rex.not(condition(call.operand(0)));
          case IS_NULL -> Rex.isNull(operand(call, 0));
          case IS_NOT_NULL -> Rex.isNotNull(operand(call, 0));
          case EQUALS,
              NOT_EQUALS,
              LESS_THAN,
              LESS_THAN_OR_EQUAL,
              GREATER_THAN,
              GREATER_THAN_OR_EQUAL,
              IS_DISTINCT_FROM,
              IS_NOT_DISTINCT_FROM ->
              comparisons.compare(kind, operand(call, 0), operand(call, 1));
          case BETWEEN -> between(call);
          case LIKE -> like(call);
          case IN -> in(call);
          case NOT_IN -> Rex.not(in(call));
          case EXISTS -> subqueries().exists(call.operand(0));
          case SOME, ALL ->
              subqueries()
                  .quantified(
                      operand(call, 0), (SqlQuantifyOperator) call.getOperator(), call.operand(1));
          default -> null;
        });
  }

  private Optional<RexNode> operation(SqlCall call) {
    SqlOperator operator = call.getOperator();
    if (operator.equals(TSqlOperators.CAST) || operator.equals(TSqlOperators.TRY_CAST)) {
      DataType type = ((TypeNode) call.operand(1)).type();
      boolean tolerant = operator.equals(TSqlOperators.TRY_CAST);
      return Optional.of(
          call.operandCount() > 2
              ? Styles.convert(operand(call, 0), type, operand(call, 2), tolerant)
              : Conversions.explicit(operand(call, 0), type, tolerant));
    }
    if (operator.equals(TSqlOperators.PARSE) || operator.equals(TSqlOperators.TRY_PARSE)) {
      return Optional.of(
          Styles.parse(
              operand(call, 0),
              ((TypeNode) call.operand(1)).type(),
              call.operandCount() > 2 ? operand(call, 2) : Literals.of("en-US"),
              operator.equals(TSqlOperators.TRY_PARSE)));
    }
    if (operator.equals(TSqlOperators.AT_TIME_ZONE)) {
      return Optional.of(Offsets.atTimeZone(operand(call, 0), operand(call, 1)));
    }
    if (operator.equals(TSqlOperators.COLLATE)) {
      return Optional.of(
          Collations.collate(
              operand(call, 0), Collation.named(((SqlIdentifier) call.operand(1)).getSimple())));
    }
    if (operator instanceof SqlFunction) {
      return Optional.empty();
    }
    if (Arithmetic.isBitwise(operator.getName())) {
      return Optional.of(
          Arithmetic.bitwise(
              operator.getName(), call.getOperandList().stream().map(this::bind).toList()));
    }
    if (operator.equals(SqlStdOperatorTable.CONCAT)) {
      return Optional.of(Arithmetic.concatenate(operand(call, 0), operand(call, 1)));
    }
    return Optional.ofNullable(
        switch (call.getKind()) {
          case PLUS ->
              calls.dateArithmetic(call, this).orElseGet(() -> arithmetic(Operation.ADD, call));
          case MINUS ->
              calls
                  .dateArithmetic(call, this)
                  .orElseGet(() -> arithmetic(Operation.SUBTRACT, call));
          case TIMES -> arithmetic(Operation.MULTIPLY, call);
          case DIVIDE -> arithmetic(Operation.DIVIDE, call);
          case MOD -> arithmetic(Operation.REMAINDER, call);
          case PLUS_PREFIX -> operand(call, 0);
          case MINUS_PREFIX -> Arithmetic.negate(operand(call, 0));
          default -> LiteralBinder.prefixed(call);
        });
  }

  private RexNode operand(SqlCall call, int index) {
    return bind(call.operand(index));
  }

  private RexNode arithmetic(Operation operation, SqlCall call) {
    return Arithmetic.apply(operation, operand(call, 0), operand(call, 1));
  }

  private RexNode between(SqlCall call) {
    SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      throw Nodes.unsupported(call, "BETWEEN SYMMETRIC");
    }
    RexNode value = operand(call, 0);
    RexNode within =
        Rex.and(
            List.of(
                comparisons.compare(SqlKind.GREATER_THAN_OR_EQUAL, value, operand(call, 1)),
                comparisons.compare(SqlKind.LESS_THAN_OR_EQUAL, value, operand(call, 2))));
    return operator.isNegated() ? Rex.not(within) : within;
  }

  private RexNode like(SqlCall call) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    if (!operator.isCaseSensitive()) {
      throw Nodes.unsupported(call, "ILIKE");
    }
    RexNode matches =
        Like.of(
            operand(call, 0),
            operand(call, 1),
            call.operandCount() > 2 ? operand(call, 2) : null,
            environment.keys());
    return operator.isNegated() ? Rex.not(matches) : matches;
  }

  private RexNode in(SqlCall call) {
    RexNode value = operand(call, 0);
    return call.operand(1) instanceof SqlNodeList list
        ? comparisons.in(value, list.stream().map(this::bind).toList())
        : subqueries().any(value, SqlKind.EQUALS, call.operand(1));
  }

  private RexNode caseOf(SqlCase choice) {
    SqlNode subject = choice.getValueOperand();
    RexNode value = subject == null ? null : bind(subject);
    List<RexNode> conditions =
        choice.getWhenOperands().stream()
            .map(when -> value == null ? condition(when) : comparisons.equal(value, bind(when)))
            .toList();
    List<RexNode> results =
        new ArrayList<>(choice.getThenOperands().stream().map(this::bind).toList());
    results.add(
        choice.getElseOperand() == null ? Literals.untypedNull() : bind(choice.getElseOperand()));
    return Rex.caseOf(conditions, Conversions.unify(results));
  }

  private SubqueryBinder subqueries() {
    return new SubqueryBinder(scope, environment);
  }
}
