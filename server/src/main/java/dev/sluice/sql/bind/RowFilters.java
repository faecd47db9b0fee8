package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.parse.TSqlParser;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSelect;

/**
 * Binds the predicates of security policies. Each is bound apart from the statement, so that none
 * of the reader's names, settings or rights bear on it, and the tables that it reads are
 * unfiltered.
 */
final class RowFilters {
  private RowFilters() {}

  /** The rows of a scan that the table's policies let through. */
  static RelNode visible(RelNode scan, Relation table, Binding binding) {
    List<SecurityPolicy> policies = binding.policiesOn(table);
    RexNode condition =
        folded(
            Rex.and(
                policies.stream().map(policy -> condition(policy, scan, table, binding)).toList()));
    return condition.isAlwaysTrue()
        ? scan
        : new Barrier(Plans.filter(scan, condition), policies.get(0).name());
  }

  /** Binds a new predicate, and notes what it reads. */
  static SecurityPolicy.Predicate define(
      Relation table, InlineFunction function, String arguments, Binding binding) {
    binding.guard().require(Permission.SELECT, function);
    Binding apart = binding.apart(scopeOf(table, binding.catalog()));
    RelNode scan =
        LogicalTableScan.create(
            binding.cluster(),
            new NamedTable(table.name(), table.columns(), new NamedTable.Stored(table)),
            List.of());
    List<RexNode> values = arguments(arguments, scan, table, apart);
    apart.settle(() -> new InlineCall(function, values, apart).givesRow());
    List<String> columns =
        RelOptUtil.InputFinder.bits(values, null).asList().stream()
            .map(index -> table.columns().get(index).name())
            .toList();
    return new SecurityPolicy.Predicate(
        table.id(), function.id(), arguments, columns, apart.idsRead());
  }

  private static RexNode condition(
      SecurityPolicy policy, RelNode scan, Relation table, Binding binding) {
    SecurityPolicy.Predicate predicate = policy.predicateOn(table.id()).orElseThrow();
    InlineFunction function = binding.catalog().get(InlineFunction.class, predicate.functionId());
    Binding apart = binding.apart(scopeOf(table, binding.catalog()));
    try {
      Supplier<RexNode> call =
          () ->
              new InlineCall(function, arguments(predicate.arguments(), scan, table, apart), apart)
                  .givesRow();
      RexNode condition = binding.guard().inside(policy, () -> apart.settle(call));
      if (!predicate.lookups().equals(apart.idsRead())) {
        throw new SluiceException(
            ErrorCode.OBJECT_IN_USE,
            "A name in its function now leads to a newer object. Drop that, or run ALTER FILTER PREDICATE.");
      }
      return condition;
    } catch (SluiceException e) {
      // The position lies in the function's text, which the client does not have.
      throw new SluiceException(
          e.code(),
          "The security policy %s cannot be applied to %s: %s"
              .formatted(policy.name(), table.name(), e.problem()),
          e);
    }
  }

  private static List<RexNode> arguments(String text, RelNode scan, Relation table, Binding apart) {
    if (text.isEmpty()) {
      return List.of();
    }
    Environment environment =
        new Environment(apart, scopeOf(table, apart.catalog()), null, ImmutableMap.of());
    List<BoundQuery.Output> columns =
        table.columns().stream().map(column -> new BoundQuery.Output(column.name(), null)).toList();
    RowScope row =
        new RowScope(FromClause.of(new BoundQuery(scan, columns), List.of()), environment);
    ExpressionBinder expressions =
        ExpressionBinder.plain(row, environment, "a predicate's arguments");
    return ((SqlSelect) TSqlParser.parseQuery("SELECT " + text))
        .getSelectList().stream().map(expressions::bind).toList();
  }

  private static Scope scopeOf(Relation table, Catalog catalog) {
    return new Scope(catalog.schemaOf(table).header().parentId(), Schema.DEFAULT);
  }

  /**
   * Settles tests such as {@code IS_ROLEMEMBER('x') = 1}, so that only those of the row are left.
   */
  private static RexNode folded(RexNode condition) {
    if (!(condition instanceof RexCall call)) {
      return condition;
    }
    if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
      RexNode decisive = Literals.of(call.isA(SqlKind.OR));
      RexNode neutral = Literals.of(call.isA(SqlKind.AND));
      List<RexNode> parts =
          call.getOperands().stream()
              .map(RowFilters::folded)
              .filter(part -> !part.equals(neutral))
              .toList();
      if (parts.contains(decisive)) {
        return decisive;
      }
      return call.isA(SqlKind.OR) ? Rex.or(parts) : Rex.and(parts);
    }
    if (call.isA(SqlKind.EQUALS)) {
      List<BigDecimal> numbers =
          call.getOperands().stream().flatMap(side -> Literals.exactNumber(side).stream()).toList();
      if (numbers.size() == 2) {
        return Literals.of(numbers.get(0).compareTo(numbers.get(1)) == 0);
      }
    }
    return condition;
  }
}
