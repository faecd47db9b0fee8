package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.ColumnDefinition;
import dev.sluice.sql.ast.Definition.DefineView;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.type.Column;
import java.util.List;
import java.util.stream.IntStream;

/** CREATE VIEW, ALTER VIEW and CREATE OR ALTER VIEW. */
final class Views {
  private Views() {}

  static View define(DefineView definition, DefinitionContext context) {
    Names names = new Names(context);
    Header header = header(definition, names, context.edit());
    if (context
        .edit()
        .current()
        .find(View.class, header.id())
        .map(View::materialization)
        .isPresent()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s is a materialized view. To change its query, drop it and create it again."
              .formatted(header.name()));
    }
    Database database = names.databaseOf(header);
    Schema schema = context.edit().current().get(Schema.class, header.parentId());
    Scope scope = new Scope(database.id(), schema.name());

    List<Column> selected = context.describe(definition.query(), scope);
    List<Column> columns =
        definition.columns().isEmpty()
            ? Columns.derived(selected, database)
            : Columns.declared(renamed(selected, definition.columns()), database);
    List<String> selectedNames = selected.stream().map(Column::name).toList();
    View view = new View(header, columns, definition.queryText(), selectedNames);
    Authors.put(view, context);

    // Now that the view exists, its query may turn out to lead back to it.
    context.describe(definition.query(), scope);
    return view;
  }

  private static Header header(DefineView definition, Names names, CatalogEdit edit) {
    ObjectName name = definition.name();
    return switch (definition.mode()) {
      case CREATE -> names.newHeader(ObjectKind.VIEW, name);
      case ALTER -> edit.modifiedHeader(names.require(ObjectKind.VIEW, name));
      case CREATE_OR_ALTER ->
          edit.current()
              .find(View.class, names.schemaFor(name).id(), name.name())
              .map(edit::modifiedHeader)
              .orElseGet(() -> names.newHeader(ObjectKind.VIEW, name));
    };
  }

  private static List<ColumnDefinition> renamed(List<Column> selected, List<Identifier> names) {
    if (names.size() != selected.size()) {
      throw new SluiceException(
              ErrorCode.INVALID_QUERY,
              "The view names %s columns and its query has %s. Make them agree."
                  .formatted(names.size(), selected.size()))
          .at(names.get(0).position());
    }
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                new ColumnDefinition(
                    names.get(i), selected.get(i).type(), selected.get(i).nullable()))
        .toList();
  }
}
