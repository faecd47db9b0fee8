package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Procedure;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectName;
import java.util.Optional;

/** CREATE, ALTER and DROP PROCEDURE. The names in a body are not looked up until it runs. */
final class Procedures {
  private Procedures() {}

  static void define(
      Definition.DefineProcedure definition, DefinitionContext context, Keyring keyring) {
    CatalogEdit edit = context.edit();
    ObjectName name = definition.name();
    Names.requireValidForObject(name.name());
    int schemaId = new Names(context).schemaFor(name).id();
    Optional<Header> replaced =
        edit.current().find(Procedure.class, schemaId, name.name()).map(edit::modifiedHeader);
    Header header =
        switch (definition.mode()) {
          case CREATE -> edit.newHeader(schemaId, name.name());
          case ALTER -> replaced.orElseThrow(() -> missing(name));
          case CREATE_OR_ALTER -> replaced.orElseGet(() -> edit.newHeader(schemaId, name.name()));
        };
    edit.put(ServiceSecrets.seal(new Procedure(header, definition.text()), keyring));
  }

  static void drop(Definition.DropProcedures drop, DefinitionContext context) {
    for (ObjectName name : drop.names()) {
      Optional<Procedure> found = context.edit().current().findProcedure(name, context.scope());
      if (found.isPresent() || !drop.ifExists()) {
        context.edit().remove(found.orElseThrow(() -> missing(name)));
      }
    }
  }

  private static SluiceException missing(ObjectName name) {
    return new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "There is no procedure %s. sys.procedures lists them.".formatted(name))
        .at(name.position());
  }
}
