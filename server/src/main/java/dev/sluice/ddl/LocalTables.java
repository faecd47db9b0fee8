package dev.sluice.ddl;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import dev.sluice.type.Column;
import java.util.List;
import java.util.function.Function;

/** Defines local tables. Their storage is made by whoever commits the edit. */
public final class LocalTables {
  private LocalTables() {}

  /** Adds a table with the columns of a query, for CREATE TABLE AS SELECT. */
  public static LocalTable defineTable(
      DefinitionContext context, ObjectName name, List<Column> columns, List<Option> options) {
    try {
      return define(context, name, database -> Columns.derived(columns, database), options);
    } catch (SluiceException e) {
      throw e.at(name.position());
    }
  }

  static void create(Definition.Create create, DefinitionContext context) {
    define(
        context,
        create.name(),
        database -> Columns.declared(create.columns(), database),
        create.options());
  }

  private static LocalTable define(
      DefinitionContext context,
      ObjectName name,
      Function<Database, List<Column>> columnsIn,
      List<Option> options) {
    Names names = new Names(context);
    Header header = names.newHeader(ObjectKind.TABLE, name);
    List<Column> columns = columnsIn.apply(names.databaseOf(header));
    LocalTable table = new LocalTable(header, columns, TableLayout.check(options, columns));
    context.edit().put(table);
    return table;
  }
}
