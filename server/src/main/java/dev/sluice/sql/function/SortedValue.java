package dev.sluice.sql.function;

import org.apache.calcite.rex.RexNode;

/** One entry of WITHIN GROUP (ORDER BY ...). */
public record SortedValue(RexNode value, boolean descending, boolean nullsFirst) {}
