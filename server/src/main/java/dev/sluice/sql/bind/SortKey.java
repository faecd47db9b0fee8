package dev.sluice.sql.bind;

import java.util.EnumSet;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One entry of ORDER BY. Unless it says otherwise, NULL sorts below everything. */
record SortKey(SqlNode expression, boolean descending, boolean nullsFirst) {
  static SortKey of(SqlNode node) {
    SqlKind nulls = node.getKind();
    boolean saysNulls = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
    SqlNode directed = saysNulls ? ((SqlCall) node).operand(0) : node;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    return new SortKey(
        descending ? ((SqlCall) directed).operand(0) : directed,
        descending,
        saysNulls ? nulls == SqlKind.NULLS_FIRST : !descending);
  }

  RelFieldCollation onColumn(int index) {
    return new RelFieldCollation(
        index,
        descending ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
        nullsFirst ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST);
  }

  RexFieldCollation onValue(RexNode value) {
    SqlKind nulls = nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
    return new RexFieldCollation(
        value, descending ? EnumSet.of(SqlKind.DESCENDING, nulls) : EnumSet.of(nulls));
  }
}
