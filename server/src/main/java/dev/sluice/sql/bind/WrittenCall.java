package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.function.Builtin;
import dev.sluice.sql.function.OrderedAggregates;
import dev.sluice.sql.function.WindowFunctions;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/**
 * A call with the clauses that may follow its parentheses, short of OVER.
 *
 * @param nullTreatment IGNORE NULLS or RESPECT NULLS, if either is written
 */
record WrittenCall(SqlCall call, List<SortKey> withinGroup, @Nullable SqlKind nullTreatment) {
  static WrittenCall of(SqlCall written) {
    SqlCall call = written;
    List<SortKey> order = List.of();
    if (call.getKind() == SqlKind.WITHIN_GROUP) {
      order = call.<SqlNodeList>operand(1).stream().map(SortKey::of).toList();
      call = call.operand(0);
    }
    boolean treatsNulls =
        call.getKind() == SqlKind.IGNORE_NULLS || call.getKind() == SqlKind.RESPECT_NULLS;
    return treatsNulls
        ? new WrittenCall(call.operand(0), order, call.getKind())
        : new WrittenCall(call, order, null);
  }

  boolean isDistinct() {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  boolean ignoresNulls() {
    return nullTreatment == SqlKind.IGNORE_NULLS;
  }

  /** Fails on a clause that the function does not take. */
  void checkClauses(Builtin function) {
    boolean isOrdered = OrderedAggregates.includes(function);
    if (!withinGroup.isEmpty() && !isOrdered) {
      throw takesNo(function, "WITHIN GROUP");
    }
    if (nullTreatment != null && !WindowFunctions.canIgnoreNulls(function)) {
      throw takesNo(function, "IGNORE NULLS or RESPECT NULLS");
    }
    if (isDistinct() && (isOrdered || function.category() != Builtin.Category.AGGREGATE)) {
      throw takesNo(function, "DISTINCT");
    }
  }

  private static SluiceException takesNo(Builtin function, String clause) {
    return new SluiceException(
        ErrorCode.INVALID_QUERY, function.name() + " takes no " + clause + ".");
  }
}
