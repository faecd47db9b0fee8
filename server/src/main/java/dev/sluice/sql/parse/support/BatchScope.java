package dev.sluice.sql.parse.support;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Routine;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Variable;
import dev.sluice.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/** What the parser knows of the batch that it is in: its variables, and the blocks now open. */
public final class BatchScope {
  /** The blocks that some statements must stand in. */
  public enum Enclosure {
    WHILE,
    CATCH,
    PROCEDURE
  }

  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private final Multiset<Enclosure> open = EnumMultiset.create(Enclosure.class);
  private int statements;

  public Variable declare(SourceToken name, DataType type) {
    Variable variable = new Variable(Names.name(name).text(), type, variables.size());
    if (isGlobal(name) || variables.putIfAbsent(key(variable.name()), variable) != null) {
      throw Errors.invalid(
          isGlobal(name)
              ? "A variable's name cannot start with @@."
              : "The variable %s is declared twice in one batch. Rename one."
                  .formatted(variable.name()),
          name);
    }
    return variable;
  }

  /** Starts with the parameters of dynamic SQL. */
  public void declareAll(List<Routine.Parameter> parameters) {
    parameters.forEach(each -> variables.put(key(each.variable().name()), each.variable()));
  }

  public Variable find(SourceToken name) {
    Variable variable = variables.get(key(name.value()));
    if (variable == null) {
      throw Errors.at(
          ErrorCode.VARIABLE_NOT_FOUND,
          "The variable %s is not declared. DECLARE it earlier in the same batch."
              .formatted(name.isConfidential() ? "here" : Names.name(name).text()),
          name);
    }
    return variable;
  }

  /** A variable as an expression. One such as {@code @@ROWCOUNT} is a function. */
  public SqlNode reference(SourceToken name) {
    return isGlobal(name)
        ? Calls.function(Names.name(name).text(), name.pos())
        : find(name).reference(name.pos());
  }

  public Script.Batch batch(int firstLine, List<ParsedStatement> body) {
    return new Script.Batch(firstLine, List.copyOf(variables.values()), List.copyOf(body));
  }

  public void countStatement() {
    statements++;
  }

  /** A procedure's body is the rest of its batch, so nothing may stand before it either. */
  public void enterProcedure(SourceToken token) {
    if (statements > 1 || !variables.isEmpty()) {
      throw Errors.at(
          ErrorCode.SYNTAX,
          "CREATE and ALTER PROCEDURE must be first in a batch. Put a GO line before it, or run it with EXEC ('...').",
          token);
    }
    enter(Enclosure.PROCEDURE);
  }

  public void enter(Enclosure block) {
    open.add(block);
  }

  public void leave(Enclosure block) {
    open.remove(block);
  }

  public void require(Enclosure block, String statement, SourceToken token) {
    if (!open.contains(block)) {
      throw Errors.at(
          ErrorCode.SYNTAX, "%s can stand only inside a %s.".formatted(statement, block), token);
    }
  }

  private static boolean isGlobal(SourceToken name) {
    return name.value().startsWith("@@");
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
