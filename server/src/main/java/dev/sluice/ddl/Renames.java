package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;

/** RENAME OBJECT. Views name their tables in text, so they follow the name, not the table. */
final class Renames {
  private Renames() {}

  static void run(Definition.Rename rename, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    Relation old = new Names(context).requireRelation(rename.object());
    if (Schema.isTemporary(old.name())) {
      throw new SluiceException(ErrorCode.NOT_SUPPORTED, "A #temporary table cannot be renamed.");
    }
    Names.requireValidForObject(rename.newName().text());
    Header touched = edit.modifiedHeader(old);
    Header header =
        new Header(
            old.id(),
            touched.parentId(),
            rename.newName().text(),
            touched.created(),
            touched.modified());
    if (old instanceof LocalTable table) {
      edit.put(
          new LocalTable(
              header, table.columns(), table.options(), table.rules(), table.revision()));
    } else if (old instanceof View view) {
      edit.put(view.with(header, view.materialization()));
    } else {
      ExternalTable table = (ExternalTable) old;
      edit.put(
          new ExternalTable(
              header,
              table.columns(),
              table.dataSourceId(),
              table.location(),
              table.fileFormatId(),
              table.rejects(),
              table.options(),
              table.keys()));
    }
  }
}
