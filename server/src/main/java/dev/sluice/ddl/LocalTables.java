package dev.sluice.ddl;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Constraint;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Defines local tables. Their storage is made by whoever commits the edit. */
public final class LocalTables {
  private LocalTables() {}

  /** Adds a table with the columns of a query, for CREATE TABLE AS SELECT. */
  public static LocalTable defineTable(
      DefinitionContext context, ObjectName name, List<Column> columns, List<Option> options) {
    try {
      return define(
          context, name, database -> Columns.derived(columns, database), options, List.of());
    } catch (SluiceException e) {
      throw e.at(name.position());
    }
  }

  static void create(Definition.Create create, DefinitionContext context) {
    define(
        context,
        create.name(),
        database -> Columns.declared(create.columns(), database),
        create.options(),
        create.constraints());
  }

  private static LocalTable define(
      DefinitionContext context,
      ObjectName name,
      Function<Database, List<Column>> columnsIn,
      List<Option> options,
      List<Constraint> constraints) {
    Names names = new Names(context);
    Header header = names.newHeader(ObjectKind.TABLE, name);
    List<Column> columns = columnsIn.apply(names.databaseOf(header));
    if (columns.isEmpty()) {
      throw new SluiceException(ErrorCode.INVALID_QUERY, "A table needs a column.");
    }
    LocalTable bare = new LocalTable(header, columns, TableLayout.check(options, columns));
    // First without rules, so that a foreign key can find the table itself.
    context.edit().put(bare);
    LocalTable table =
        new RulesDraft(bare, 0, context)
            .add(TableLayout.clusteredIndex(options))
            .add(constraints)
            .table();
    context.edit().put(table);
    checkExpressions(table, name, context);
    return table;
  }

  /** Fails if a default or a check of the table, which is in the catalog, does not bind. */
  static void checkExpressions(LocalTable table, ObjectName name, DefinitionContext context) {
    String from =
        Stream.of(name.database(), name.schema(), name.name())
            .map(part -> part == null ? "" : "[" + part.replace("]", "]]") + "]")
            .collect(joining("."))
            .replaceFirst("^\\.+", "");
    for (TableRules.Default value : table.rules().defaults()) {
      checkQuery(
          "SELECT 1 WHERE (" + value.value() + ") IS NULL", "DEFAULT " + value.name(), context);
    }
    for (TableRules.Check check : table.rules().checks()) {
      checkQuery(
          "SELECT 1 FROM " + from + " WHERE " + check.condition(),
          "CHECK " + check.name(),
          context);
    }
  }

  private static void checkQuery(String query, String owner, DefinitionContext context) {
    try {
      context.validate(TSqlParser.parseQuery(query));
    } catch (SluiceException e) {
      // The position lies in a text that the client does not have.
      throw new SluiceException(
          e.code(), "The %s would not be valid: %s".formatted(owner, e.problem()), e);
    }
  }
}
