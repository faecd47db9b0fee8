package dev.sluice.script;

import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.sql.ast.TypeNode;
import dev.sluice.sql.ast.Variable;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Evaluates a statement's expressions: quickly if they are simple, and otherwise as a query. */
final class Expressions {
  static final DataType TEXT = DataType.nvarchar(DataType.MAX);

  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  private final Host host;

  Expressions(Host host) {
    this.host = host;
  }

  /** Whether the condition is true, and neither false nor unknown. */
  boolean test(Step step, SqlNode condition) {
    Value quick = QuickValues.condition(condition, step.activation());
    if (quick != null) {
      return Objects.equals(quick.content(), true);
    }
    SqlNode one = SqlLiteral.createExactNumeric("1", NOWHERE);
    return host.lastRow(step.running(select(one, condition))).rowCount() > 0;
  }

  Value value(Step step, SqlNode expression) {
    Value quick = QuickValues.value(expression, step.activation());
    return quick != null ? quick : query(step, expression);
  }

  /** Converts as CAST does, which is also how T-SQL assigns: text that is too long is cut. */
  @Nullable Object valueAs(Step step, SqlNode expression, DataType type) {
    Value quick = QuickValues.value(expression, step.activation());
    Value converted = quick == null ? null : QuickValues.converted(quick, type);
    if (converted != null) {
      return converted.content();
    }
    SqlParserPos position = expression.getParserPosition();
    return query(
            step, TSqlOperators.CAST.createCall(position, expression, new TypeNode(type, position)))
        .content();
  }

  @Nullable String text(Step step, SqlNode expression) {
    return (String) valueAs(step, expression, TEXT);
  }

  /** NULL counts as 0. */
  int integer(Step step, SqlNode expression) {
    return valueAs(step, expression, DataType.INT) instanceof Integer number ? number : 0;
  }

  void assign(Step step, Variable target, Value value) {
    // Under the widest type of its kind, since a file's value may be longer than its column.
    TypeKind kind = value.type().kind();
    boolean varying = (kind.isText() || kind.isBinary()) && !kind.isPadded();
    Variable source =
        new Variable("@value", varying ? DataType.sized(kind, DataType.MAX) : value.type(), 0);
    Activation holder = step.activation().withVariables(List.of(source));
    holder.set(source, value.content());
    step.activation()
        .set(
            target,
            value.content() == null
                ? null
                : valueAs(step.with(holder), source.reference(NOWHERE), target.type()));
  }

  private Value query(Step step, SqlNode expression) {
    return host.lastRow(step.running(select(expression, null))).values().get(0);
  }

  private static Statement select(SqlNode item, @Nullable SqlNode condition) {
    SqlSelect select =
        new SqlSelect(
            NOWHERE,
            null,
            SqlNodeList.of(item),
            null,
            condition,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null);
    return new Statement.Query(select, List.of());
  }
}
