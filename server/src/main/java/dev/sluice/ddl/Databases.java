package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Schema;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import dev.sluice.type.Collation;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** CREATE, ALTER and DROP DATABASE. */
final class Databases {
  private static final String COLLATE = "COLLATE";

  private static final List<String> SIZING = List.of("EDITION", "SERVICE_OBJECTIVE", "MAXSIZE");
  private static final List<String> SWITCHES =
      List.of("AUTO_CREATE_STATISTICS", "AUTO_UPDATE_STATISTICS", "QUERY_STORE", Database.CACHING);
  private static final List<String> RECORDED =
      Stream.concat(SIZING.stream(), SWITCHES.stream()).toList();
  private static final List<String> OPTIONS =
      Stream.concat(Stream.of(COLLATE), RECORDED.stream()).toList();

  private Databases() {}

  static void create(Definition.Create create, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    Header header = new Names(context).newHeader(create.kind(), create.name());
    Options options = new Options("CREATE DATABASE", create.options(), OPTIONS);
    edit.put(define(header, options, Collation.EXACT, Map.of()));
    edit.put(new Schema(edit.newHeader(header.id(), Schema.DEFAULT)));
  }

  static void alter(Definition.Alter alter, DefinitionContext context) {
    Names names = new Names(context);
    boolean current = alter.name().name().equals(Definition.Alter.CURRENT_DATABASE);
    Database old =
        current ? names.database() : (Database) names.require(alter.kind(), alter.name());
    Options options = new Options("ALTER DATABASE", alter.options(), OPTIONS);
    CatalogEdit edit = context.edit();
    edit.put(define(edit.modifiedHeader(old), options, old.collation(), old.options()));
  }

  static void drop(Database database, DefinitionContext context) {
    if (List.of(Database.MASTER, Database.DEFAULT).contains(database.name())) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED,
          "Database %s is built in and cannot be dropped.".formatted(database.name()));
    }
    if (database.id() == context.scope().databaseId()) {
      throw new SluiceException(
          ErrorCode.OBJECT_IN_USE,
          "Cannot drop database %s while this session is in it. First run USE master."
              .formatted(database.name()));
    }
    dropWithDependents(database, context.edit());
  }

  /** Objects refer only to others of their own database, so this never leaves it. */
  private static void dropWithDependents(CatalogObject object, CatalogEdit edit) {
    for (CatalogObject dependent : edit.current().dependents(CatalogObject.class, object.id())) {
      if (edit.current().find(CatalogObject.class, dependent.id()).isPresent()) {
        dropWithDependents(dependent, edit);
      }
    }
    edit.remove(object);
  }

  private static Database define(
      Header header, Options options, Collation collation, Map<String, String> recorded) {

    for (String name : SIZING) {
      if (options.find(name).filter(option -> option.value().isEmpty()).isPresent()) {
        throw options.error(name, name + " needs a value.");
      }
    }
    for (String name : SWITCHES) {
      options.choice(name, List.of("ON", "OFF"));
    }
    Collation chosen =
        options.identifier(COLLATE).map(Option::value).map(Collation::named).orElse(collation);
    return new Database(header, chosen, options.recorded(recorded, RECORDED));
  }
}
