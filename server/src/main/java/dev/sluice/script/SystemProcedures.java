package dev.sluice.script;

import dev.sluice.catalog.Schema;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.NameText;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Routine;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.ast.Variable;
import dev.sluice.sql.parse.TSqlParser;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** The built-in procedures that stand for one statement. */
final class SystemProcedures {
  private static final List<Routine.Parameter> DESCRIBE =
      TSqlParser.parseParameters(
          "@tsql nvarchar(max), @params nvarchar(max) = NULL, @browse_information_mode int = 0");

  private static final List<Routine.Parameter> RENAME =
      TSqlParser.parseParameters(
          "@objname nvarchar(max), @newname nvarchar(max), @objtype varchar(13) = NULL");

  private static final List<Routine.Parameter> ROLE_MEMBER =
      TSqlParser.parseParameters("@rolename nvarchar(max), @membername nvarchar(max)");
  private static final List<Routine.Parameter> SERVER_ROLE_MEMBER =
      TSqlParser.parseParameters("@loginame nvarchar(max), @rolename nvarchar(max)");

  private static final List<Routine.Parameter> LIST_FILES =
      TSqlParser.parseParameters("@data_source nvarchar(max), @folder nvarchar(max) = ''");
  private static final List<Routine.Parameter> DRAFT_TABLE =
      TSqlParser.parseParameters(
          "@data_source nvarchar(max), @location nvarchar(max), @table nvarchar(max)");

  /** The value keeps its own type, so the one declared here is not used. */
  private static final List<Routine.Parameter> SET_CONTEXT =
      TSqlParser.parseParameters("@key nvarchar(max), @value int, @read_only bit = 0");

  /** Database, schema, table and column. */
  private static final int COLUMN_PARTS = 4;

  private final ArgumentPassing passing;

  SystemProcedures(ArgumentPassing passing) {
    this.passing = passing;
  }

  static boolean mayName(ObjectName name) {
    String schema = name.schema();
    return schema == null
        || schema.equalsIgnoreCase(Schema.SYS)
        || schema.equalsIgnoreCase(Schema.DEFAULT);
  }

  /** Parses text that the client did not send, so that a position in it is told in words. */
  static Routine dynamicSql(String text, String declarations) {
    try {
      return TSqlParser.parseDynamic(text, TSqlParser.parseParameters(declarations));
    } catch (SluiceException e) {
      String place = e.position().map(position -> ", " + position).orElse("");
      throw new SluiceException(e.code(), e.problem() + " In dynamic SQL" + place + ".");
    }
  }

  /** Empty if there is no such procedure. */
  Optional<Statement> statementFor(Step step, ObjectName name, List<Control.Argument> arguments) {
    String procedure = name.name().toLowerCase(Locale.ROOT);
    return switch (procedure) {
      case "sp_describe_first_result_set" ->
          Optional.of(describe(values(step, procedure, DESCRIBE, arguments)));
      case "sp_rename" ->
          Optional.of(rename(values(step, procedure, RENAME, arguments), step.source().position()));
      case "sp_addrolemember", "sp_droprolemember" -> {
        List<Identifier> names = names(step, procedure, ROLE_MEMBER, arguments);
        boolean adds = procedure.startsWith("sp_add");
        yield Optional.of(new Definition.ChangeMember(false, names.get(0), names.get(1), adds));
      }
      case "sp_addsrvrolemember", "sp_dropsrvrolemember" -> {
        List<Identifier> names = names(step, procedure, SERVER_ROLE_MEMBER, arguments);
        boolean adds = procedure.startsWith("sp_add");
        yield Optional.of(new Definition.ChangeMember(true, names.get(1), names.get(0), adds));
      }
      case "sp_list_files" -> {
        List<Identifier> names = names(step, procedure, LIST_FILES, arguments);
        yield Optional.of(new Statement.ListFiles(names.get(0), names.get(1).text()));
      }
      case "sp_draft_external_table" ->
          Optional.of(draft(names(step, procedure, DRAFT_TABLE, arguments)));
      default -> Optional.empty();
    };
  }

  /** Runs the procedure if it is sp_set_session_context, which stands for no statement. */
  boolean setsContext(Step step, ObjectName name, List<Control.Argument> arguments) {
    String procedure = "sp_set_session_context";
    if (!name.name().equalsIgnoreCase(procedure)) {
      return false;
    }
    List<Value> values =
        passing.values(step, arguments, procedure, SET_CONTEXT, SET_CONTEXT.get(1));
    step.context()
        .settings()
        .sessionContext()
        .set(
            Objects.toString(values.get(0).content(), ""),
            values.get(1),
            Boolean.TRUE.equals(values.get(2).content()));
    return true;
  }

  private static Statement describe(List<String> values) {
    if (!values.get(2).equals("0")) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED, "A @browse_information_mode other than 0 is not supported.");
    }
    return new Control.DescribeResult(dynamicSql(values.get(0), values.get(1)).body());
  }

  private static Statement draft(List<Identifier> values) {
    Identifier name = values.get(2);
    ObjectName table =
        NameText.parse(name.text(), name.position())
            .filter(parsed -> parsed.database() == null)
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.INVALID_ARGUMENT,
                        "@table needs a name such as 'sales' or 'dbo.sales'."));
    return new Statement.DraftTable(values.get(0), values.get(1).text(), table);
  }

  /** The new name is taken as it is: brackets and dots become part of it, as in SQL Server. */
  private static Statement rename(List<String> values, Position position) {
    String kind = values.get(2).toUpperCase(Locale.ROOT);
    boolean column = kind.equals("COLUMN");
    if (!column && !kind.isEmpty() && !kind.equals("OBJECT")) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "sp_rename of %s is not supported. It takes OBJECT or COLUMN.".formatted(kind));
    }
    List<String> parts =
        NameText.parts(values.get(0), column ? COLUMN_PARTS : COLUMN_PARTS - 1).orElse(List.of());
    int last = parts.size() - 1;
    if (last < (column ? 1 : 0)) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "sp_rename needs a name such as 'dbo.sales', or 'dbo.sales.price' for a COLUMN.");
    }
    Identifier newName = new Identifier(values.get(1), position);
    return column
        ? new Definition.AlterTable(
            NameText.of(parts.subList(0, last), position),
            new Alteration.RenameColumn(new Identifier(parts.get(last), position), newName))
        : new Definition.Rename(NameText.of(parts, position), newName);
  }

  private List<Identifier> names(
      Step step,
      String procedure,
      List<Routine.Parameter> parameters,
      List<Control.Argument> arguments) {
    return values(step, procedure, parameters, arguments).stream()
        .map(value -> new Identifier(value, step.source().position()))
        .toList();
  }

  /** Each parameter's value as text, with NULL as the empty string. */
  private List<String> values(
      Step step,
      String procedure,
      List<Routine.Parameter> parameters,
      List<Control.Argument> arguments) {
    List<Variable> variables = parameters.stream().map(Routine.Parameter::variable).toList();
    Activation callee = step.activation().withVariables(variables);
    passing.pass(step, arguments, procedure, parameters, callee);
    return variables.stream()
        .map(variable -> Objects.toString(callee.get(variable.slot()).content(), ""))
        .toList();
  }
}
