package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Variable;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * One call of an inline function: its body is bound in place, with its own schema as the default.
 */
final class InlineCall {
  private final Binding binding;
  private final OuterRow parameters;
  private final List<RexNode> arguments;
  private final BoundQuery body;

  InlineCall(InlineFunction function, List<RexNode> written, Binding binding) {
    Definition.DefineFunction definition = parse(function);
    List<Variable> declared = definition.parameters();
    if (written.size() != declared.size()) {
      throw new SluiceException(
          ErrorCode.WRONG_PARAMETERS,
          "The function %s has %s parameters, but was given %s arguments."
              .formatted(function.name(), declared.size(), written.size()));
    }
    this.binding = binding;
    parameters = binding.newOuterRow();
    arguments =
        Streams.zip(
                written.stream(),
                declared.stream(),
                (value, parameter) -> binding.limitSize(passed(value, parameter.type())))
            .toList();
    body = bindBody(function, definition.query());
  }

  /** Binds a function with stand-ins for its arguments, to find its mistakes. */
  static BoundQuery trial(InlineFunction function, Binding binding) {
    // TOP takes a number, but no NULL.
    List<RexNode> standIns =
        parse(function).parameters().stream()
            .map(each -> Literals.of(each.type().kind().isInteger() ? 1 : null, each.type()))
            .toList();
    return new InlineCall(function, standIns, binding).rows();
  }

  /** For arguments that are constants, or come from the left of an APPLY. */
  BoundQuery rows() {
    return body.withPlan(new Substitution(parameters, arguments::get).in(body.plan()));
  }

  /** Whether there is a row, as a condition on the columns that the arguments name. */
  RexNode givesRow() {
    List<RexNode> conditions = new ArrayList<>();
    RelNode step = body.plan();
    while (step instanceof Project) {
      step = step.getInput(0);
    }
    if (step instanceof Filter filter
        && RelOptUtil.InputFinder.bits(filter.getCondition()).isEmpty()) {
      conditions.add(filter.getCondition());
      step = filter.getInput();
    }
    if (!(step instanceof ValueRows)) {
      Subquery exists =
          new Subquery(Subquery.Form.EXISTS, SqlKind.EQUALS, step, binding.newOuterRow());
      conditions.add(Rex.call(exists, DataType.BIT, false, List.of()));
    }
    return Rex.and(conditions).accept(new Substitution(parameters, arguments::get));
  }

  private BoundQuery bindBody(InlineFunction function, SqlNode query) {
    // A constant is passed as it is, since TOP and some functions take nothing else.
    List<RexNode> values =
        IntStream.range(0, arguments.size())
            .mapToObj(
                i ->
                    arguments.get(i) instanceof RexLiteral
                        ? arguments.get(i)
                        : parameters.value(i, arguments.get(i).getType()))
            .toList();
    Schema schema = binding.catalog().get(Schema.class, function.header().parentId());
    Environment inside =
        new Environment(
            binding, new Scope(schema.header().parentId(), schema.name()), null, ImmutableMap.of());
    return binding
        .within(function, () -> binding.call(values, () -> QueryBinder.bind(query, inside)))
        .attributedTo(binding.catalog().databaseOf(schema).name(), schema.name(), function.name());
  }

  /** As in T-SQL, text is cut to the parameter's length. It keeps its collation. */
  private static RexNode passed(RexNode value, DataType type) {
    DataType from = Rex.type(value);
    boolean fits =
        from.kind().isText()
            && type.kind().isText()
            && from.precision() != DataType.MAX
            && (type.precision() == DataType.MAX || from.precision() <= type.precision());
    return fits
        ? Conversions.implicit(value, type.withCollation(from.collation()))
        : Conversions.explicit(value, type, false);
  }

  private static Definition.DefineFunction parse(InlineFunction function) {
    return (Definition.DefineFunction)
        TSqlParser.parse(function.definition()).statements().get(0).statement();
  }
}
