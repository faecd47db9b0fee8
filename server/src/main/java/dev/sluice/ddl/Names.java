package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the object that a definition names, or the place for a new one. */
final class Names {
  static final int LONGEST = 128;

  private final DefinitionContext context;

  Names(DefinitionContext context) {
    this.context = context;
  }

  /** The session's database, which another session may have dropped. */
  Database database() {
    return catalog()
        .find(Database.class, context.scope().databaseId())
        .orElseThrow(
            () -> notFound("The current database has been dropped. Choose another with USE."));
  }

  /** The database that a relation with this header is in. A #table counts as in the current one. */
  Database databaseOf(Header relation) {
    return Schema.isTemporary(relation.name())
        ? database()
        : catalog().databaseOf(catalog().get(Schema.class, relation.parentId()));
  }

  /** The header of a new object. */
  Header newHeader(ObjectKind kind, ObjectName name) {
    if (kind == ObjectKind.TABLE && Schema.isTemporary(name.name())) {
      return context.edit().newHeader(temporarySchema().id(), name.name());
    }
    requireValidForObject(name.name());
    int parentId = isRelation(kind) ? schemaFor(name).id() : parentId(kind);
    return context.edit().newHeader(parentId, name.name());
  }

  /** The header of a new or altered procedure, function or policy. */
  Header headerInSchema(
      Class<? extends CatalogObject> kind,
      Definition.DefineView.Mode mode,
      ObjectName name,
      Supplier<SluiceException> missing) {
    requireValidForObject(name.name());
    CatalogEdit edit = context.edit();
    int schemaId = schemaFor(name).id();
    Optional<Header> replaced =
        catalog().find(kind, schemaId, name.name()).map(edit::modifiedHeader);
    return switch (mode) {
      case CREATE -> edit.newHeader(schemaId, name.name());
      case ALTER -> replaced.orElseThrow(missing);
      case CREATE_OR_ALTER -> replaced.orElseGet(() -> edit.newHeader(schemaId, name.name()));
    };
  }

  /** Drops procedures, functions or policies. */
  void dropFromSchema(
      Class<? extends CatalogObject> kind,
      List<ObjectName> names,
      boolean ifExists,
      Function<ObjectName, SluiceException> missing) {
    for (ObjectName name : names) {
      Optional<? extends CatalogObject> found = catalog().findInSchema(kind, name, context.scope());
      if (found.isPresent() || !ifExists) {
        context.edit().remove(found.orElseThrow(() -> missing.apply(name)));
      }
    }
  }

  /** Fails if the name belongs to another kind of table, view or schema. */
  Optional<CatalogObject> find(ObjectKind kind, ObjectName name) {
    if (kind == ObjectKind.CREDENTIAL) {
      return ServerCredentials.find(name.name(), catalog()).map(found -> found);
    }
    if (!isRelation(kind)) {
      Optional<CatalogObject> found =
          catalog()
              .find(type(kind), parentId(kind), name.name())
              .filter(object -> !Schema.isTemporary(object.name()))
              .map(object -> object);
      if (found.orElse(null) instanceof Schema schema) {
        requireKind(
            kind,
            name,
            schema,
            schema.mount() == null ? ObjectKind.SCHEMA : ObjectKind.EXTERNAL_SCHEMA);
      }
      return found;
    }
    requireNotSystem(name.schema());
    Optional<Relation> relation = catalog().findRelation(name, context.scope());
    if (relation.isPresent()) {
      requireNotMounted(catalog().schemaOf(relation.get()));
      requireKind(kind, name, relation.get(), kindOf(relation.get()));
    }
    return relation.map(found -> found);
  }

  private void requireKind(
      ObjectKind written, ObjectName name, CatalogObject found, ObjectKind actual) {
    if (actual != written) {
      throw invalid(
          "%s names %s. Write %s in place of %s."
              .formatted(name, catalog().describe(found), actual.sql(), written.sql()));
    }
  }

  private static Schema requireNotMounted(Schema schema) {
    if (schema.mount() != null) {
      throw invalid(
          "Schema %s is external, so it holds just what its source has. Use another schema, or change the source and run ALTER EXTERNAL SCHEMA %1$s REFRESH."
              .formatted(schema.name()));
    }
    return schema;
  }

  CatalogObject require(ObjectKind kind, ObjectName name) {
    return find(kind, name).orElseThrow(() -> missing(kind, name.toString()));
  }

  /** A table of any kind, or a view. */
  Relation requireRelation(ObjectName name) {
    ObjectKind kind =
        catalog().findRelation(name, context.scope()).map(Names::kindOf).orElse(ObjectKind.TABLE);
    return (Relation) require(kind, name);
  }

  /** The object of a database that an option such as {@code DATA_SOURCE = lake} names. */
  int referencedId(ObjectKind kind, Database database, Option option) {
    return catalog()
        .find(type(kind), database.id(), option.value())
        .orElseThrow(
            () ->
                missing(kind, option.value() + " in database " + database.name())
                    .at(option.name().position()))
        .id();
  }

  /** The schema that a new table or view goes in. */
  Schema schemaFor(ObjectName name) {
    String databaseName = name.database();
    Database database =
        databaseName == null
            ? database()
            : catalog()
                .findDatabase(databaseName)
                .orElseThrow(() -> missing(ObjectKind.DATABASE, databaseName));
    String schema = Objects.requireNonNullElse(name.schema(), context.scope().schema());
    requireNotSystem(schema);
    return requireNotMounted(
        catalog()
            .find(Schema.class, database.id(), schema)
            .filter(found -> !found.isTemporary())
            .orElseThrow(() -> missing(ObjectKind.SCHEMA, schema)));
  }

  static void requireValidForObject(String name) {
    requireValid(name, "A name");
    if (Schema.isTemporary(name)) {
      throw invalid("The name %s cannot start with #.".formatted(name));
    }
  }

  static void requireValid(String name, String what) {
    if (name.isBlank() || name.length() > LONGEST) {
      throw invalid("%s must have 1 to %s characters, not all blank.".formatted(what, LONGEST));
    }
  }

  static void requireNotSystem(@Nullable String schema) {
    if (schema != null && Schema.isReserved(schema)) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED,
          "Schema %s is reserved for system views. Use another schema.".formatted(schema));
    }
  }

  /** Made for the session's first #table. */
  private Schema temporarySchema() {
    String name = Objects.requireNonNull(context.scope().temporarySchema());
    if (catalog().findTemporarySchema(name).isEmpty()) {
      int master = catalog().findDatabase(Database.MASTER).orElseThrow().id();
      context.edit().put(new Schema(context.edit().newHeader(master, name)));
    }
    return catalog().findTemporarySchema(name).orElseThrow();
  }

  private int parentId(ObjectKind kind) {
    return switch (kind) {
      case DATABASE -> Header.NO_PARENT;
      case CREDENTIAL -> catalog().findDatabase(Database.MASTER).orElseThrow().id();
      default -> database().id();
    };
  }

  private Catalog catalog() {
    return context.edit().current();
  }

  private static boolean isRelation(ObjectKind kind) {
    return Relation.class.isAssignableFrom(type(kind));
  }

  private static Class<? extends CatalogObject> type(ObjectKind kind) {
    return switch (kind) {
      case DATABASE -> Database.class;
      case SCHEMA, EXTERNAL_SCHEMA -> Schema.class;
      case TABLE -> LocalTable.class;
      case VIEW -> View.class;
      case CREDENTIAL -> ServerCredential.class;
      case DATABASE_SCOPED_CREDENTIAL -> Credential.class;
      case EXTERNAL_DATA_SOURCE -> DataSource.class;
      case EXTERNAL_FILE_FORMAT -> FileFormat.class;
      case EXTERNAL_TABLE -> ExternalTable.class;
    };
  }

  private static ObjectKind kindOf(Relation relation) {
    if (relation instanceof View) {
      return ObjectKind.VIEW;
    }
    return relation instanceof ExternalTable ? ObjectKind.EXTERNAL_TABLE : ObjectKind.TABLE;
  }

  private static String label(ObjectKind kind) {
    return kind.sql().toLowerCase(Locale.ROOT);
  }

  private static SluiceException missing(ObjectKind kind, String name) {
    return notFound(
        "There is no %s %s. Check the name, or run CREATE %s first."
            .formatted(label(kind), name, kind.sql()));
  }

  private static SluiceException notFound(String problem) {
    return new SluiceException(ErrorCode.OBJECT_NOT_FOUND, problem);
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_QUERY, problem);
  }
}
