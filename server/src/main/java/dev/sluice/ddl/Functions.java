package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.bind.Binder;
import java.util.Set;

/** CREATE, ALTER and DROP FUNCTION. */
final class Functions {
  private Functions() {}

  static void define(Definition.DefineFunction definition, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    Names names = new Names(context);
    Header header =
        names.headerInSchema(
            InlineFunction.class,
            definition.mode(),
            definition.name(),
            () -> missing(definition.name()));
    InlineFunction loose = new InlineFunction(header, definition.text(), false, Set.of());
    // It must exist for its body to be found leading back to it.
    Authors.put(loose, context);
    Binder binder = context.binder(context.scope());
    Database database = names.databaseOf(header);
    Columns.derived(binder.function(loose).columns(), database);
    if (definition.schemaBound()) {
      SchemaBinding.requireIn(database, binder.idsRead(), edit.current());
      edit.put(new InlineFunction(header, definition.text(), true, binder.idsRead()));
    }
  }

  static void drop(Definition.DropFunctions drop, DefinitionContext context) {
    new Names(context)
        .dropFromSchema(InlineFunction.class, drop.names(), drop.ifExists(), Functions::missing);
  }

  static SluiceException missing(ObjectName name) {
    return new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "There is no function %s. sys.objects lists them, with the type IF.".formatted(name))
        .at(name.position());
  }
}
