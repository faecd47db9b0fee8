package dev.sluice.script;

import dev.sluice.access.Authority;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Variable;
import dev.sluice.sql.expr.Literals;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** One run of a batch, a procedure or dynamic SQL: its variables and its settings. */
public final class Activation {
  private final Script.Batch batch;
  private final @Nullable Object[] values;
  private final Settings settings;
  private final int nestLevel;
  private final @Nullable String procedure;
  private final Authority authority;

  Activation(
      Script.Batch batch,
      Settings settings,
      int nestLevel,
      @Nullable String procedure,
      Authority authority) {
    this.authority = authority;
    this.batch = batch;
    this.values = new Object[batch.variables().size()];
    this.settings = settings;
    this.nestLevel = nestLevel;
    this.procedure = procedure;
  }

  public Settings settings() {
    return settings;
  }

  public Authority authority() {
    return authority;
  }

  /** How many calls deep this is; 0 for the client's own text. */
  public int nestLevel() {
    return nestLevel;
  }

  /** The variable that a negative parameter index stands for, as a constant. */
  public RexNode literal(int parameterIndex) {
    Value value = get(Variable.slotOf(parameterIndex));
    return Literals.of(value.content(), value.type());
  }

  @Nullable String procedure() {
    return procedure;
  }

  int lineOf(ParsedStatement statement) {
    return statement.position().line() - batch.firstLine() + 1;
  }

  Value get(int slot) {
    return new Value(batch.variables().get(slot).type(), values[slot]);
  }

  /** The content is already of the variable's type. */
  void set(Variable variable, @Nullable Object content) {
    values[variable.slot()] = content;
  }

  /** A run with other settings and no variables. */
  Activation withSettings(Settings other) {
    return new Activation(
        new Script.Batch(batch.firstLine(), List.of(), List.of()),
        other,
        nestLevel,
        procedure,
        authority);
  }

  /** A run with the same settings and other variables, all NULL. */
  Activation withVariables(List<Variable> variables) {
    return new Activation(
        new Script.Batch(batch.firstLine(), variables, List.of()),
        settings,
        nestLevel,
        procedure,
        authority);
  }
}
