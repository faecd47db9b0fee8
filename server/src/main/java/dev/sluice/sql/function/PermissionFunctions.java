package dev.sluice.sql.function;

import dev.sluice.access.Coverage;
import dev.sluice.access.Sight;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.expr.Literals;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** HAS_PERMS_BY_NAME, which is answered while the statement is bound. */
final class PermissionFunctions {
  private static final int COLUMN = 3;

  private PermissionFunctions() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "HAS_PERMS_BY_NAME(securable, class, permission[, column[, column_class]])",
            Builtin.Category.SYSTEM,
            "1 if the user holds the permission, else 0. It takes constants and variables.",
            PermissionFunctions::hasPermission));
  }

  private static RexNode hasPermission(Arguments arguments) {
    List<@Nullable String> texts =
        IntStream.range(0, arguments.count()).mapToObj(i -> constant(arguments, i)).toList();
    Optional<Permission> permission = Optional.ofNullable(texts.get(2)).flatMap(Permission::named);
    if (permission.isEmpty()) {
      return Literals.nullOf(DataType.INT);
    }
    Sight sight = arguments.context().sight();
    String column = texts.size() > COLUMN ? texts.get(COLUMN) : null;
    boolean holds =
        securable(texts.get(0), String.valueOf(texts.get(1)), arguments)
            .filter(found -> Coverage.on(found).contains(permission.get()))
            .filter(found -> column == null || hasColumn(found, column))
            .filter(found -> sight.holds(permission.get(), found, column))
            .isPresent();
    return Literals.of(holds ? 1 : 0);
  }

  private static Optional<? extends CatalogObject> securable(
      @Nullable String name, String kind, Arguments arguments) {
    SessionFacts session = arguments.context().session();
    Catalog catalog = session.catalog();
    int databaseId = session.scope().databaseId();
    Optional<String> named = Optional.ofNullable(name);
    return switch (kind.toUpperCase(Locale.ROOT)) {
      case "DATABASE" ->
          name == null ? catalog.find(Database.class, databaseId) : catalog.findDatabase(name);
      case "SCHEMA" -> named.flatMap(text -> catalog.find(Schema.class, databaseId, text));
      case "DATABASE SCOPED CREDENTIAL" ->
          named.flatMap(text -> catalog.find(Credential.class, databaseId, text));
      case "OBJECT" -> named.flatMap(text -> CatalogFunctions.find(text, session));
      default ->
          throw arguments.wrongType(
              1, "'DATABASE', 'SCHEMA', 'OBJECT' or 'DATABASE SCOPED CREDENTIAL'");
    };
  }

  private static boolean hasColumn(CatalogObject object, String name) {
    return object instanceof Relation relation
        && relation.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  private static @Nullable String constant(Arguments arguments, int index) {
    RexNode text = arguments.text(index);
    if (!(text instanceof RexLiteral)) {
      throw arguments.wrongType(index, "a string constant or a variable");
    }
    return Literals.constant(text, String.class).orElse(null);
  }
}
