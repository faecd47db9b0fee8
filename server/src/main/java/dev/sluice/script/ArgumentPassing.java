package dev.sluice.script;

import com.google.common.collect.Maps;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Routine;
import dev.sluice.sql.ast.Variable;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/** Gives a routine's parameters their values from a call's arguments. */
final class ArgumentPassing {
  private static final Control.Argument OMITTED = new Control.Argument(null, null, null);

  private final Expressions expressions;

  ArgumentPassing(Expressions expressions) {
    this.expressions = expressions;
  }

  /**
   * Sets every parameter in the callee, and tells which go back to the caller.
   *
   * @param routine its name, for errors
   */
  List<Frame.Output> pass(
      Step caller,
      List<Control.Argument> arguments,
      String routine,
      List<Routine.Parameter> parameters,
      Activation callee) {
    Map<Variable, Control.Argument> matched = match(arguments, routine, parameters);
    List<Frame.Output> outputs = new ArrayList<>();
    for (Routine.Parameter parameter : parameters) {
      Variable variable = parameter.variable();
      Control.Argument argument = matched.getOrDefault(variable, OMITTED);
      SqlNode value = written(argument, parameter, routine);
      if (argument.output() != null) {
        if (!parameter.output()) {
          throw wrong("%s does not declare %s as OUTPUT.".formatted(routine, variable.name()));
        }
        outputs.add(new Frame.Output(variable, argument.output()));
      }
      callee.set(variable, expressions.valueAs(caller, value, variable.type()));
    }
    return outputs;
  }

  /** The parameters' values. That of the variant one keeps the type of its argument. */
  List<Value> values(
      Step caller,
      List<Control.Argument> arguments,
      String routine,
      List<Routine.Parameter> parameters,
      Routine.Parameter variant) {
    Map<Variable, Control.Argument> matched = match(arguments, routine, parameters);
    List<Value> values = new ArrayList<>();
    for (Routine.Parameter parameter : parameters) {
      SqlNode value =
          written(matched.getOrDefault(parameter.variable(), OMITTED), parameter, routine);
      DataType type = parameter.variable().type();
      values.add(
          parameter.equals(variant)
              ? expressions.value(caller, value)
              : new Value(type, expressions.valueAs(caller, value, type)));
    }
    return values;
  }

  private static SqlNode written(
      Control.Argument argument, Routine.Parameter parameter, String routine) {
    SqlNode value = argument.value() == null ? parameter.defaultValue() : argument.value();
    if (value == null) {
      throw wrong("%s needs a value for %s.".formatted(routine, parameter.variable().name()));
    }
    return value;
  }

  private static Map<Variable, Control.Argument> match(
      List<Control.Argument> arguments, String routine, List<Routine.Parameter> parameters) {
    if (arguments.size() > parameters.size()) {
      throw wrong(
          "%s has %s parameters, but was given %s arguments."
              .formatted(routine, parameters.size(), arguments.size()));
    }
    Map<String, Routine.Parameter> byName =
        Maps.uniqueIndex(parameters, each -> each.variable().name().toLowerCase(Locale.ROOT));
    Map<Variable, Control.Argument> matched = new HashMap<>();
    boolean named = false;
    for (Control.Argument argument : arguments) {
      String name = argument.name();
      if (named && name == null) {
        throw wrong("Once an argument is written as @name = value, the rest must be too.");
      }
      named = name != null;
      Routine.Parameter parameter =
          name == null ? parameters.get(matched.size()) : byName.get(name.toLowerCase(Locale.ROOT));
      if (parameter == null) {
        throw wrong("%s has no parameter %s.".formatted(routine, name));
      }
      if (matched.put(parameter.variable(), argument) != null) {
        throw wrong("%s is given twice. Keep one.".formatted(name));
      }
    }
    return matched;
  }

  private static SluiceException wrong(String problem) {
    return new SluiceException(ErrorCode.WRONG_PARAMETERS, problem);
  }
}
