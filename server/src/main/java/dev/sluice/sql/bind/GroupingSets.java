package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Expands GROUP BY, with its ROLLUP, CUBE and GROUPING SETS, to the sets that it stands for. */
final class GroupingSets {
  private static final int MOST_SETS = 4096;

  private final Function<SqlNode, RexNode> expressions;

  GroupingSets(Function<SqlNode, RexNode> expressions) {
    this.expressions = expressions;
  }

  List<List<RexNode>> expand(List<SqlNode> items) {
    List<List<RexNode>> sets = List.of(List.of());
    for (SqlNode item : items) {
      sets = product(sets, alternatives(item));
    }
    return sets;
  }

  private List<List<RexNode>> alternatives(SqlNode item) {
    return switch (item.getKind()) {
      case GROUPING_SETS ->
          ((SqlCall) item)
              .getOperandList().stream().flatMap(set -> alternatives(set).stream()).toList();
      case ROLLUP -> {
        List<SqlNode> levels = ((SqlCall) item).getOperandList();
        yield IntStream.rangeClosed(0, levels.size())
            .mapToObj(count -> members(levels.subList(0, count)))
            .toList();
      }
      case CUBE ->
          ((SqlCall) item)
              .getOperandList().stream()
                  .map(axis -> List.of(members(List.of(axis)), List.<RexNode>of()))
                  .reduce(List.of(List.of()), GroupingSets::product);
      default -> List.of(members(List.of(item)));
    };
  }

  private List<RexNode> members(List<SqlNode> nodes) {
    List<RexNode> members = new ArrayList<>();
    for (SqlNode node : nodes) {
      if (node instanceof SqlNodeList list) {
        members.addAll(members(list));
      } else if (node.getKind() == SqlKind.ROW) {
        members.addAll(members(((SqlCall) node).getOperandList()));
      } else {
        members.add(expressions.apply(node));
      }
    }
    return members;
  }

  private static List<List<RexNode>> product(List<List<RexNode>> left, List<List<RexNode>> right) {
    if ((long) left.size() * right.size() > MOST_SETS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "GROUP BY has more than %s grouping sets. Use fewer columns in CUBE."
              .formatted(MOST_SETS));
    }
    return left.stream()
        .flatMap(
            first ->
                right.stream()
                    .map(second -> Stream.concat(first.stream(), second.stream()).toList()))
        .toList();
  }
}
