package dev.sluice.sql.ast;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement of the scripting language: variables, flow, errors and calls. */
public sealed interface Control extends Statement {
  /** The statements directly inside this one. */
  default List<ParsedStatement> children() {
    return List.of();
  }

  /** The statements and all that lie inside them, in the order of the text. */
  static List<ParsedStatement> flatten(List<ParsedStatement> statements) {
    List<ParsedStatement> all = new ArrayList<>();
    for (ParsedStatement parsed : statements) {
      all.add(parsed);
      if (parsed.statement() instanceof Control control) {
        all.addAll(flatten(control.children()));
      }
    }
    return all;
  }

  record Block(List<ParsedStatement> children) implements Control {}

  record If(SqlNode condition, ParsedStatement then, @Nullable ParsedStatement otherwise)
      implements Control {
    @Override
    public List<ParsedStatement> children() {
      return otherwise == null ? List.of(then) : List.of(then, otherwise);
    }
  }

  record While(SqlNode condition, ParsedStatement body) implements Control {
    @Override
    public List<ParsedStatement> children() {
      return List.of(body);
    }
  }

  record TryCatch(List<ParsedStatement> body, List<ParsedStatement> handler) implements Control {
    @Override
    public List<ParsedStatement> children() {
      return Stream.concat(body.stream(), handler.stream()).toList();
    }
  }

  /** The statements that are one word. */
  enum Jump implements Control {
    BREAK,
    CONTINUE,
    RETHROW
  }

  record Return(@Nullable SqlNode status) implements Control {}

  record Assignment(Variable target, SqlNode value) {}

  /** SET, the values in a DECLARE, or an assigning SELECT that has no other clause. */
  record Assign(List<Assignment> assignments) implements Control {}

  /**
   * {@code SELECT @a = x, @b = y FROM ...}.
   *
   * @param readsTargets whether a value is computed from the variable that it is assigned to
   */
  record AssignRow(List<Variable> targets, Statement.Query query, boolean readsTargets)
      implements Control {}

  record Print(SqlNode message) implements Control {}

  record Throw(SqlNode number, SqlNode message, SqlNode state) implements Control {}

  record RaiseError(SqlNode format, SqlNode severity, SqlNode state, List<SqlNode> arguments)
      implements Control {}

  /** SET of options. Those that change nothing here are left out. */
  record SetOptions(Map<Setting, SqlNode> values) implements Control {}

  /** The options that the session must hear of. A switch has the value 0 or 1. */
  enum Setting {
    NOCOUNT,
    XACT_ABORT,
    RESULT_SET_CACHING,
    ACCELERATION,
    IMPLICIT_TRANSACTIONS,
    DATEFIRST
  }

  /** {@code EXEC (text)}. */
  record ExecuteText(SqlNode text) implements Control {}

  /**
   * {@code EXEC [@status =] procedure arguments}.
   *
   * @param procedure gives the name as text
   */
  record Call(@Nullable Variable status, SqlNode procedure, List<Argument> arguments)
      implements Control {}

  /**
   * What a call passes.
   *
   * @param name null when passed by position
   * @param value null for DEFAULT
   * @param output the variable that takes the parameter's last value
   */
  record Argument(@Nullable String name, @Nullable SqlNode value, @Nullable Variable output) {}

  /** What a call of sp_describe_first_result_set comes to. */
  record DescribeResult(Script.Batch batch) implements Control {}
}
