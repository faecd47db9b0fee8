package dev.sluice.sql.bind;

import com.google.common.collect.Streams;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.util.Util;

/** UNION, INTERSECT, EXCEPT and DISTINCT, which all compare whole rows. */
final class SetOperations {
  private SetOperations() {}

  static BoundQuery bind(SqlCall call, Environment environment) {
    SqlSetOperator operator = (SqlSetOperator) call.getOperator();
    if (operator.isAll() && call.getKind() != SqlKind.UNION) {
      throw Nodes.unsupported(call, operator.getName());
    }
    return bind(operator, Nodes.chain(call), environment);
  }

  static BoundQuery bind(SqlSetOperator operator, List<SqlNode> sides, Environment environment) {
    List<BoundQuery> queries = new ArrayList<>();
    for (SqlNode node : sides) {
      BoundQuery query = QueryBinder.bind(node, environment);
      if (!queries.isEmpty() && query.outputs().size() != queries.get(0).outputs().size()) {
        throw Nodes.error(
            node,
            ErrorCode.INVALID_QUERY,
            "This side of %s has %s columns, but the first has %s."
                .formatted(
                    operator.getName(), query.outputs().size(), queries.get(0).outputs().size()));
      }
      queries.add(query);
    }
    List<List<RexNode>> converted =
        unifyColumns(queries.stream().map(query -> Rex.columns(query.plan())).toList());
    List<RelNode> inputs =
        Streams.zip(
                queries.stream(),
                converted.stream(),
                (query, row) -> Plans.project(query.plan(), row))
            .toList();
    RelNode plan;
    if (operator.getKind() == SqlKind.UNION) {
      plan =
          operator.isAll()
              ? Plans.unionAll(inputs)
              : distinct(Plans.unionAll(inputs), environment.keys());
    } else {
      plan = compare(inputs, operator.getKind() == SqlKind.INTERSECT, environment);
    }
    return new BoundQuery(
        plan,
        queries.get(0).names().stream().map(name -> new BoundQuery.Output(name, null)).toList());
  }

  /** Converts each column to the type that its values share. One of bare NULLs stays untyped. */
  static List<List<RexNode>> unifyColumns(List<List<RexNode>> rows) {
    List<List<RexNode>> converted = rows.stream().<List<RexNode>>map(ArrayList::new).toList();
    for (int i = 0; i < rows.get(0).size(); i++) {
      int index = i;
      List<RexNode> column = rows.stream().map(row -> row.get(index)).toList();
      if (!column.stream().allMatch(Rex::isUntyped)) {
        DataType type = Conversions.commonType(column);
        converted.forEach(row -> row.set(index, Conversions.implicit(row.get(index), type)));
      }
    }
    return converted;
  }

  static RelNode distinct(RelNode input, Keys keys) {
    Grouping grouping = new Grouping(input, keys);
    List<RexNode> columns = Rex.columns(input);
    grouping.groupBy(List.of(columns));
    RelNode groups = grouping.build();
    return Plans.project(
        groups,
        columns.stream().map(column -> grouping.above(column, groups, RexNode::toString)).toList());
  }

  private static RelNode compare(List<RelNode> inputs, boolean intersect, Environment environment) {
    Keys keys = environment.keys();
    RelNode first = inputs.get(0);
    if (Rex.columns(first).stream().allMatch(column -> keys.equality(column).equals(column))) {
      return intersect
          ? LogicalIntersect.create(inputs, false)
          : LogicalMinus.create(inputs, false);
    }
    // The engine's operators compare values, so rows that compare by key need a subquery.
    List<RexNode> tests = new ArrayList<>();
    for (RelNode other : Util.skip(inputs)) {
      OuterRow outer = environment.binding().newOuterRow();
      List<RexNode> equal = new ArrayList<>();
      for (int i = 0; i < first.getRowType().getFieldCount(); i++) {
        RexNode sought = outer.value(i, Rex.column(first, i).getType());
        equal.add(
            new Comparisons(keys)
                .compare(SqlKind.IS_NOT_DISTINCT_FROM, sought, Rex.column(other, i)));
      }
      Subquery match =
          new Subquery(
              Subquery.Form.EXISTS, SqlKind.EQUALS, Plans.filter(other, Rex.and(equal)), outer);
      RexNode exists = Rex.call(match, DataType.BIT, false, Rex.columns(first));
      tests.add(intersect ? exists : Rex.not(exists));
    }
    return distinct(Plans.filter(first, Rex.and(tests)), keys);
  }
}
