package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.SMALLINT;
import static dev.sluice.type.DataType.TINYINT;

import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views of {@code sys} that list databases, schemas, tables, columns and types. */
final class ObjectViews {
  private ObjectViews() {}

  static List<SystemView> all() {
    return List.of(
        databases(),
        schemas(),
        objects("objects", CatalogObject.class, object -> true),
        objects("tables", Relation.class, relation -> !(relation instanceof View))
            .column("is_external", BIT, relation -> relation instanceof ExternalTable),
        objects("views", View.class, view -> true),
        columns(),
        types());
  }

  /** The columns of sys.objects, with which several views begin. */
  static <T extends CatalogObject> DeclaredView<T> objects(
      String name, Class<T> kind, Predicate<T> filter) {
    return sys(name, state -> inSchemas(state, kind).filter(filter))
        .column("name", NAME, CatalogObject::name)
        .column("object_id", INT, CatalogObject::id)
        .nulls(INT, "principal_id")
        .column("schema_id", INT, relation -> relation.header().parentId())
        .column("parent_object_id", INT, relation -> 0)
        .column("type", text(2), object -> typeOf(object).code())
        .column("type_desc", text(60), object -> typeOf(object).description())
        .column("create_date", DATETIME, relation -> relation.header().created())
        .column("modify_date", DATETIME, relation -> relation.header().modified())
        .column("is_ms_shipped", BIT, relation -> false);
  }

  static <T extends CatalogObject> Stream<T> inSchemas(SystemState state, Class<T> kind) {
    return state
        .inDatabase(Schema.class)
        .filter(schema -> !schema.isTemporary())
        .flatMap(schema -> state.catalog().dependents(kind, schema.id()).stream());
  }

  private record ObjectType(String code, String description) {}

  private static ObjectType typeOf(CatalogObject object) {
    if (object instanceof Procedure) {
      return new ObjectType("P", "SQL_STORED_PROCEDURE");
    }
    if (object instanceof InlineFunction) {
      return new ObjectType("IF", "SQL_INLINE_TABLE_VALUED_FUNCTION");
    }
    if (object instanceof SecurityPolicy) {
      return new ObjectType("SP", "SECURITY_POLICY");
    }
    return object instanceof View ? new ObjectType("V", "VIEW") : new ObjectType("U", "USER_TABLE");
  }

  private static SystemView databases() {
    return sys("databases", state -> state.catalog().all(Database.class).stream())
        .column("name", NAME, Database::name)
        .column("database_id", INT, Database::id)
        .column("create_date", DATETIME, database -> database.header().created())
        .column("collation_name", NAME, database -> database.collation().name())
        .column("state", TINYINT, database -> 0)
        .column("state_desc", text(60), database -> "ONLINE")
        .column("is_result_set_caching_on", BIT, Database::cachesResults);
  }

  private static SystemView schemas() {
    return sys("schemas", state -> state.database().flatMap(state::schemasOf))
        .column("name", NAME, SystemState.SchemaEntry::name)
        .column("schema_id", INT, SystemState.SchemaEntry::id)
        .nulls(INT, "principal_id");
  }

  private static SystemView columns() {
    return sys("columns", SystemState::columns)
        .column("object_id", INT, entry -> entry.table().relation().id())
        .column("name", NAME, entry -> entry.column().name())
        .column("column_id", INT, ColumnEntry::position)
        .column("system_type_id", TINYINT, entry -> entry.facts().typeId())
        .column("user_type_id", INT, entry -> entry.facts().typeId())
        .column("max_length", SMALLINT, entry -> entry.facts().storageBytes())
        .column("precision", TINYINT, entry -> entry.facts().precision())
        .column("scale", TINYINT, entry -> entry.column().type().scale())
        .nullable("collation_name", NAME, entry -> entry.facts().collation())
        .column("is_nullable", BIT, entry -> entry.column().nullable())
        .column(
            "is_identity",
            BIT,
            entry -> entry.table().relation().rules().isIdentity(entry.column()))
        .column("is_computed", BIT, entry -> false);
  }

  private static SystemView types() {
    return sys("types", state -> TypeFacts.widest())
        .column("name", NAME, TypeFacts::name)
        .column("system_type_id", TINYINT, TypeFacts::typeId)
        .column("user_type_id", INT, TypeFacts::typeId)
        .column("schema_id", INT, facts -> Schema.SYS_ID)
        .column("max_length", SMALLINT, TypeFacts::storageBytes)
        .column("precision", TINYINT, TypeFacts::precision)
        .column("scale", TINYINT, facts -> facts.type().scale())
        .column("is_nullable", BIT, facts -> true)
        .column("is_user_defined", BIT, facts -> false);
  }
}
