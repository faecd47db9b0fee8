package dev.sluice.script;

import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.access.Authority;
import dev.sluice.catalog.Authorship;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Schema;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.NameText;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.ast.Routine;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.ast.Variable;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Works out what an EXEC runs. */
final class Calls {
  /** What an EXEC comes to. */
  sealed interface Target {}

  /** Statements to run inside a new frame. */
  record Body(Frame.Invocation frame, List<ParsedStatement> statements) implements Target {}

  /** One statement that a system procedure stands for. */
  record Substitute(Step step) implements Target {}

  /** A system procedure that has already done its work. */
  record Done() implements Target {}

  private static final int DEEPEST = 32;
  private static final String DYNAMIC = "The dynamic SQL";
  private static final String EXECUTE_SQL = "sp_executesql";

  private final Host host;
  private final Expressions expressions;
  private final ArgumentPassing passing;
  private final SystemProcedures systemProcedures;

  /** So that a loop parses a procedure once. */
  private final Cache<Procedure, Routine> parsed =
      CacheBuilder.newBuilder().maximumSize(DEEPEST).build();

  Calls(Host host, Expressions expressions) {
    this.host = host;
    this.expressions = expressions;
    this.passing = new ArgumentPassing(expressions);
    this.systemProcedures = new SystemProcedures(passing);
  }

  Target text(Step step, Control.ExecuteText execute) {
    String text = Strings.nullToEmpty(expressions.text(step, execute.text()));
    Routine routine = SystemProcedures.dynamicSql(text, "");
    return enter(
        step,
        null,
        List.of(),
        Callee.dynamic(routine, text, step.context().settings().copy(), step));
  }

  Target call(Step step, Control.Call call) {
    ObjectName name =
        NameText.parse(
                Strings.nullToEmpty(expressions.text(step, call.procedure())),
                step.source().position())
            .orElseThrow(Calls::notAName);
    if (SystemProcedures.mayName(name)) {
      if (name.name().equalsIgnoreCase(EXECUTE_SQL)) {
        return executeSql(inDatabase(step, name), step, call);
      }
      if (systemProcedures.setsContext(step, name, call.arguments())) {
        succeed(step, call);
        return new Done();
      }
      Optional<Statement> substitute = systemProcedures.statementFor(step, name, call.arguments());
      if (substitute.isPresent()) {
        succeed(step, call);
        Activation there = step.activation().withSettings(inDatabase(step, name));
        return new Substitute(step.running(substitute.get()).with(there));
      }
    }
    Catalog catalog = host.catalog();
    Procedure procedure =
        catalog
            .findProcedure(name, host.scope(step.context().settings()))
            .orElseThrow(() -> missing(name, call));
    Authority authority = step.activation().authority();
    host.guard(catalog, authority).require(Permission.EXECUTE, procedure);
    Schema schema = catalog.get(Schema.class, procedure.header().parentId());
    Settings settings = step.context().settings().copy();
    settings.use(catalog.databaseOf(schema));
    settings.useSchema(schema.name());
    String text = host.textOf(procedure);
    Routine routine = parsed.asMap().computeIfAbsent(procedure, first -> parse(text));
    return enter(
        step,
        call.status(),
        call.arguments(),
        new Callee(
            routine,
            text,
            procedure.name(),
            settings,
            authority.inProcedureBy(Authorship.of(procedure.id(), catalog))));
  }

  private void succeed(Step step, Control.Call call) {
    if (call.status() != null) {
      expressions.assign(step, call.status(), new Value(DataType.INT, 0));
    }
  }

  /** The procedure is null for dynamic SQL. */
  private record Callee(
      Routine routine,
      String text,
      @Nullable String procedure,
      Settings settings,
      Authority authority) {
    static Callee dynamic(Routine routine, String text, Settings settings, Step caller) {
      return new Callee(
          routine, text, null, settings, caller.activation().authority().inDynamicSql());
    }
  }

  private Body executeSql(Settings settings, Step step, Control.Call call) {
    List<Control.Argument> arguments = call.arguments();
    if (arguments.isEmpty()) {
      throw new SluiceException(
          ErrorCode.WRONG_PARAMETERS, EXECUTE_SQL + " needs the statement to run.");
    }
    String text = argumentText(step, arguments, 0);
    Routine routine = SystemProcedures.dynamicSql(text, argumentText(step, arguments, 1));
    return enter(
        step,
        call.status(),
        arguments.stream().skip(2).toList(),
        Callee.dynamic(routine, text, settings, step));
  }

  private String argumentText(Step step, List<Control.Argument> arguments, int index) {
    SqlNode value = index < arguments.size() ? arguments.get(index).value() : null;
    return value == null ? "" : Strings.nullToEmpty(expressions.text(step, value));
  }

  private Body enter(
      Step step, @Nullable Variable status, List<Control.Argument> arguments, Callee callee) {
    int level = step.activation().nestLevel() + 1;
    if (level > DEEPEST) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "Procedures and dynamic SQL are nested more than %s levels deep.".formatted(DEEPEST));
    }
    Routine routine = callee.routine();
    Activation activation =
        new Activation(
            routine.body(), callee.settings(), level, callee.procedure(), callee.authority());
    String name = callee.procedure() == null ? DYNAMIC : "Procedure " + callee.procedure();
    List<Frame.Output> outputs =
        passing.pass(step, arguments, name, routine.parameters(), activation);
    return new Body(
        new Frame.Invocation(
            step,
            status,
            outputs,
            host.enterRoutine(callee.text()),
            step.context().with(activation)),
        routine.body().statements());
  }

  /** {@code other.sys.sp_executesql} runs in the other database. */
  private Settings inDatabase(Step step, ObjectName name) {
    Settings settings = step.context().settings().copy();
    String database = name.database();
    if (database != null) {
      settings.use(
          host.catalog()
              .findDatabase(database)
              .orElseThrow(
                  () ->
                      new SluiceException(
                          ErrorCode.OBJECT_NOT_FOUND,
                          "There is no database '%s'. sys.databases lists them."
                              .formatted(database))));
    }
    return settings;
  }

  private static Routine parse(String text) {
    Statement definition = TSqlParser.parse(text).statements().get(0).statement();
    return ((Definition.DefineProcedure) definition).routine();
  }

  private static SluiceException missing(ObjectName name, Control.Call call) {
    // A variable may hold a whole statement, with its secrets.
    return call.procedure() instanceof SqlLiteral || !name.toString().contains(" ")
        ? new SluiceException(
            ErrorCode.PROCEDURE_NOT_FOUND,
            "There is no procedure %s. sys.procedures lists them.".formatted(name))
        : notAName();
  }

  private static SluiceException notAName() {
    return new SluiceException(
        ErrorCode.PROCEDURE_NOT_FOUND,
        "The variable does not name a procedure. To run the SQL in it, write EXEC (@variable).");
  }
}
