package dev.sluice.accelerate.rewrite;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.sql.function.AggregateOperator;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Digests of expressions, which are equal only where the expressions mean the same. They ignore the
 * order of AND, OR and comparisons, and which of two equal columns is named.
 */
final class Terms {
  private static final ImmutableSet<SqlKind> UNORDERED =
      Sets.immutableEnumSet(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  private final EqualColumns equal;
  private final IdentityHashMap<RexNode, String> known = new IdentityHashMap<>();

  Terms(EqualColumns equal) {
    this.equal = equal;
  }

  String of(RexNode node) {
    String term = known.get(node);
    if (term == null) {
      term = compute(node);
      known.put(node, term);
    }
    return term;
  }

  String of(AggregateCall call, List<RexNode> operands) {
    return AggregateOperator.engineSql(
        call.getAggregation(), call.isDistinct(), operands.stream().map(this::of).toList());
  }

  private String compute(RexNode node) {
    if (node instanceof RexInputRef column) {
      return "c" + equal.representative(column.getIndex());
    }
    if (node instanceof RexLiteral literal) {
      return digest(
          List.of(Rex.type(node), EngineSql.literal(Literals.value(literal), Rex.type(node))));
    }
    RexCall call = (RexCall) node;
    List<String> operands = call.getOperands().stream().map(this::of).toList();
    if (call.isA(SqlKind.GREATER_THAN) || call.isA(SqlKind.GREATER_THAN_OR_EQUAL)) {
      return digest(List.of(call.getKind().reverse(), Rex.type(call), Lists.reverse(operands)));
    }
    return digest(
        List.of(
            meaning(call),
            Rex.type(call),
            call.isA(UNORDERED) ? operands.stream().sorted().toList() : operands));
  }

  private static Object meaning(RexCall call) {
    if (call.getOperator() instanceof ScalarOperator scalar) {
      return scalar.template(call);
    }
    if (call.getOperator() instanceof Subquery subquery) {
      return List.of(
          subquery.form(),
          subquery.comparison(),
          PlanDigest.of(subquery, call.getOperands().size()));
    }
    return call.isA(SqlKind.OTHER_FUNCTION) ? call.getOperator().getName() : call.getKind();
  }

  private static String digest(List<Object> parts) {
    return Hashing.sha256().hashUnencodedChars(parts.toString()).toString();
  }
}
