/**
 * T-SQL's expressions as Calcite {@code RexNode}s: conversions, arithmetic and comparisons. Only
 * logic, CASE and comparisons of one type use Calcite's operators. The rest are {@link
 * dev.sluice.sql.expr.ScalarOperator}s, which no Calcite rule folds by its own semantics.
 */
package dev.sluice.sql.expr;
