package dev.sluice.ddl;

import dev.sluice.catalog.Login;
import dev.sluice.catalog.Schema;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import java.util.List;

/** CREATE and DROP SCHEMA. */
final class Schemas {
  static final String OWNER = "AUTHORIZATION";

  private Schemas() {}

  static void create(Definition.Create create, DefinitionContext context) {
    Names.requireNotSystem(create.name().name());
    checkOwner(new Options("CREATE SCHEMA", create.options(), List.of(OWNER)));
    context.edit().put(new Schema(new Names(context).newHeader(create.kind(), create.name())));
  }

  /** Objects have no owner but dbo. Others get rights through GRANT. */
  static void checkOwner(Options options) {
    options.choice(OWNER, List.of("dbo", Login.ADMIN));
  }

  static void drop(Schema schema, DefinitionContext context) {
    if (schema.name().equals(Schema.DEFAULT)) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED, "Schema dbo is built in and cannot be dropped.");
    }
    context.edit().remove(schema);
  }
}
