package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Statistics;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** CREATE, UPDATE and DROP STATISTICS. Counting reads the whole table. */
final class TableStatistics {
  private TableStatistics() {}

  static void create(Definition.CreateStatistics create, DefinitionContext context) {
    Relation table = table(create.table(), context);
    Set<String> columns = new LinkedHashSet<>();
    for (Identifier written : create.columns()) {
      if (!columns.add(column(table, written, context.edit().current()))) {
        throw new SluiceException(
                ErrorCode.INVALID_QUERY,
                "Column %s is listed twice. Keep one.".formatted(written.text()))
            .at(written.position());
      }
    }
    Header header = context.edit().newHeader(table.id(), create.name().text());
    Statistics uncounted = new Statistics(header, List.copyOf(columns), 0, 0);
    try {
      // A name that is taken is refused before the table is read.
      context.edit().put(uncounted);
    } catch (SluiceException e) {
      throw e.at(create.name().position());
    }
    count(table, header, uncounted.columns(), context);
  }

  static void update(Definition.UpdateStatistics update, DefinitionContext context) {
    Relation table = table(update.table(), context);
    Catalog catalog = context.edit().current();
    List<Statistics> chosen =
        update.names().isEmpty()
            ? catalog.dependents(Statistics.class, table.id())
            : update.names().stream()
                .map(name -> require(table, name, catalog))
                .distinct()
                .toList();
    if (chosen.isEmpty()) {
      context
          .scanContext()
          .warn(
              new Warning(
                  "01000",
                  "There are no statistics on %s to update. Run CREATE STATISTICS first."
                      .formatted(catalog.describe(table))));
    }
    for (Statistics old : chosen) {
      count(table, context.edit().modifiedHeader(old), old.columns(), context);
    }
  }

  static void drop(Definition.DropStatistics drop, DefinitionContext context) {
    for (Definition.DropStatistics.Target target : drop.targets()) {
      Relation table = table(target.table(), context);
      context.edit().remove(require(table, target.name(), context.edit().current()));
    }
  }

  /** Drops a table or view, and its statistics with it. */
  static void dropWithTable(Relation table, CatalogEdit edit) {
    edit.current().dependents(Statistics.class, table.id()).forEach(edit::remove);
    edit.remove(table);
  }

  /** Drops the statistics that name a column which the table no longer has. */
  static void dropOrphans(Relation table, CatalogEdit edit) {
    Set<String> columns = table.columns().stream().map(Column::name).collect(Collectors.toSet());
    edit.current().dependents(Statistics.class, table.id()).stream()
        .filter(statistics -> !columns.containsAll(statistics.columns()))
        .forEach(edit::remove);
  }

  private static void count(
      Relation table, Header header, List<String> columns, DefinitionContext context) {
    Catalog catalog = context.edit().current();
    Schema schema = catalog.schemaOf(table);
    String query =
        "SELECT COUNT_BIG(*), COUNT_BIG(DISTINCT %s) FROM %s.%s.%s"
            .formatted(
                quote(columns.get(0)),
                quote(catalog.databaseOf(schema).name()),
                quote(schema.name()),
                quote(table.name()));
    List<Long> counts = context.count(TSqlParser.parseQuery(query));
    context.edit().put(new Statistics(header, columns, counts.get(0), counts.get(1)));
  }

  private static String quote(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  private static Relation table(ObjectName name, DefinitionContext context) {
    Names.requireNotSystem(name.schema());
    Relation table =
        context
            .edit()
            .current()
            .findRelation(name, context.scope())
            .orElseThrow(
                () ->
                    new SluiceException(
                            ErrorCode.OBJECT_NOT_FOUND,
                            "There is no table %s. Check the name.".formatted(name))
                        .at(name.position()));
    if (table instanceof View) {
      throw new SluiceException(
              ErrorCode.INVALID_QUERY,
              "%s is a view, which has no statistics. Name a table that it reads.".formatted(name))
          .at(name.position());
    }
    return table;
  }

  private static String column(Relation table, Identifier written, Catalog catalog) {
    return table.columns().stream()
        .map(Column::name)
        .filter(name -> Columns.fold(name).equals(Columns.fold(written.text())))
        .findAny()
        .orElseThrow(
            () ->
                new SluiceException(
                        ErrorCode.COLUMN_NOT_FOUND,
                        "There is no column %s in %s. Check the name."
                            .formatted(written.text(), catalog.describe(table)))
                    .at(written.position()));
  }

  private static Statistics require(Relation table, Identifier name, Catalog catalog) {
    return catalog
        .find(Statistics.class, table.id(), name.text())
        .orElseThrow(
            () ->
                new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "There are no statistics %s on %s. Look the name up in sys.stats."
                            .formatted(name.text(), catalog.describe(table)))
                    .at(name.position()));
  }
}
