package dev.sluice.ddl;

import dev.sluice.catalog.Header;
import dev.sluice.catalog.Procedure;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectName;

/** CREATE, ALTER and DROP PROCEDURE. The names in a body are not looked up until it runs. */
final class Procedures {
  private Procedures() {}

  static void define(
      Definition.DefineProcedure definition, DefinitionContext context, Keyring keyring) {
    Header header =
        new Names(context)
            .headerInSchema(
                Procedure.class,
                definition.mode(),
                definition.name(),
                () -> missing(definition.name()));
    Authors.put(ServiceSecrets.seal(new Procedure(header, definition.text()), keyring), context);
  }

  static void drop(Definition.DropProcedures drop, DefinitionContext context) {
    new Names(context)
        .dropFromSchema(Procedure.class, drop.names(), drop.ifExists(), Procedures::missing);
  }

  private static SluiceException missing(ObjectName name) {
    return new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "There is no procedure %s. sys.procedures lists them.".formatted(name))
        .at(name.position());
  }
}
