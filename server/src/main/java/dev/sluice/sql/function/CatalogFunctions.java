package dev.sluice.sql.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import dev.sluice.error.Position;
import dev.sluice.sql.ast.NameText;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.expr.HostFunction;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/**
 * Turns names into ids and back. A constant is looked up while binding; for any other argument the
 * engine is given all the answers, as two lists.
 */
final class CatalogFunctions {
  static final DataType NAME = DataType.nvarchar(128).withCollation(Collation.CASE_BLIND);
  private static final Position NOWHERE = new Position(1, 1);

  /** Operands: the value to find, the keys, and then as many results. */
  private static final ScalarOperator LOOKUP =
      ScalarOperator.of("LOOKUP", CatalogFunctions::lookupSql);

  private static final ScalarOperator NAME_KEY =
      ScalarOperator.of("NAME_KEY", HostFunction.NAME_KEY.sqlName() + "($0)");

  private static final ScalarOperator SIMPLE_KEY =
      ScalarOperator.of(
          "SIMPLE_NAME_KEY",
          HostFunction.NAME_KEY.sqlName() + "('[' || replace(rtrim($0, ' '), ']', ']]') || ']')");

  private CatalogFunctions() {}

  static List<Builtin> all() {
    return List.of(
        function(
            "OBJECT_ID(name[, type])",
            "The id of a table (type U or ET), view (V), procedure (P), function (IF) or policy (SP), or NULL.",
            CatalogFunctions::objectId),
        function(
            "OBJECT_NAME(id)",
            "The name of a table, view or procedure.",
            arguments -> byId(arguments, objects(session(arguments), CatalogObject::name))),
        function(
            "OBJECT_SCHEMA_NAME(id)",
            "The schema of a table, view or procedure.",
            arguments -> {
              SessionFacts session = session(arguments);
              return byId(arguments, objects(session, object -> schemaOf(session, object).name()));
            }),
        function(
            "DB_ID([name])",
            "The id of a database, by default the current one.",
            arguments -> idOf(arguments, databases(arguments), arguments.context().database())),
        function(
            "DB_NAME([id])",
            "The name of a database, by default the current one.",
            arguments -> nameOf(arguments, databases(arguments), arguments.context().database())),
        function(
            "SCHEMA_ID([name])",
            "The id of a schema, by default the default one.",
            arguments -> idOf(arguments, schemas(arguments), arguments.context().schema())),
        function(
            "SCHEMA_NAME([id])",
            "The name of a schema, by default the default one.",
            arguments -> nameOf(arguments, schemas(arguments), arguments.context().schema())));
  }

  static Builtin function(String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.SYSTEM, description, body);
  }

  private static RexNode objectId(Arguments arguments) {
    SessionFacts session = session(arguments);
    RexNode name = arguments.text(0);
    Map<String, CatalogObject> found = new LinkedHashMap<>();
    if (name instanceof RexLiteral) {
      Literals.constant(name, String.class).ifPresent(text -> note(found, text, session));
    } else {
      spellings(session).forEach(text -> note(found, text, session));
    }
    RexNode key =
        name instanceof RexLiteral
            ? Literals.of(Iterables.getFirst(found.keySet(), null), NAME)
            : Rex.call(NAME_KEY, NAME, true, List.of(name));
    if (arguments.count() == 1) {
      return lookup(key, Maps.transformValues(found, CatalogObject::id), DataType.INT);
    }
    String type =
        Literals.constant(arguments.text(1), String.class)
            .orElseThrow(() -> arguments.wrongType(1, "a string constant or a variable"))
            .strip()
            .toUpperCase(Locale.ROOT);
    found.values().removeIf(object -> !hasType(object, type));
    return lookup(key, Maps.transformValues(found, CatalogObject::id), DataType.INT);
  }

  private static void note(Map<String, CatalogObject> found, String text, SessionFacts session) {
    find(text, session).ifPresent(object -> found.put(requireNonNull(NameText.key(text)), object));
  }

  static Optional<CatalogObject> find(String text, SessionFacts session) {
    return NameText.parse(text, NOWHERE).flatMap(name -> find(name, session));
  }

  private static Optional<CatalogObject> find(ObjectName name, SessionFacts session) {
    Catalog catalog = session.catalog();
    return catalog
        .findRelation(name, session.scope())
        .map(CatalogObject.class::cast)
        .or(() -> catalog.findProcedure(name, session.scope()))
        .or(() -> catalog.findInSchema(InlineFunction.class, name, session.scope()))
        .or(() -> catalog.findInSchema(SecurityPolicy.class, name, session.scope()));
  }

  /** Every way in which an object might be named. */
  private static Stream<String> spellings(SessionFacts session) {
    return allObjects(session)
        .flatMap(
            object -> {
              Schema schema = schemaOf(session, object);
              String database =
                  schema.isTemporary() ? "tempdb" : session.catalog().databaseOf(schema).name();
              String schemaName = schema.isTemporary() ? Schema.DEFAULT : schema.name();
              return Stream.of(
                  NameText.quoted(null, null, object.name()),
                  NameText.quoted(null, schemaName, object.name()),
                  NameText.quoted(database, null, object.name()),
                  NameText.quoted(database, schemaName, object.name()));
            });
  }

  private static boolean hasType(CatalogObject object, String type) {
    return switch (type) {
      case "U" -> object instanceof LocalTable || object instanceof ExternalTable;
      case "ET" -> object instanceof ExternalTable;
      case "V" -> object instanceof View;
      case "IF" -> object instanceof InlineFunction;
      case "SP" -> object instanceof SecurityPolicy;
      case "P" -> object instanceof Procedure;
      default -> false;
    };
  }

  private static Stream<CatalogObject> allObjects(SessionFacts session) {
    return session.catalog().all(CatalogObject.class).stream()
        .filter(
            object ->
                object instanceof Relation
                    || object instanceof Procedure
                    || object instanceof InlineFunction
                    || object instanceof SecurityPolicy)
        .filter(object -> isVisible(schemaOf(session, object), session));
  }

  private static boolean isVisible(Schema schema, SessionFacts session) {
    return !schema.isTemporary() || schema.name().equals(session.scope().temporarySchema());
  }

  private static Map<Integer, String> objects(
      SessionFacts session, Function<CatalogObject, String> name) {
    return allObjects(session).collect(Collectors.toMap(CatalogObject::id, name));
  }

  private static Schema schemaOf(SessionFacts session, CatalogObject object) {
    return session.catalog().get(Schema.class, object.header().parentId());
  }

  private static Map<Integer, String> databases(Arguments arguments) {
    return session(arguments).catalog().all(Database.class).stream()
        .collect(Collectors.toMap(Database::id, Database::name));
  }

  private static Map<Integer, String> schemas(Arguments arguments) {
    SessionFacts session = session(arguments);
    Map<Integer, String> names = new LinkedHashMap<>();
    names.put(Schema.SYS_ID, Schema.SYS);
    names.put(Schema.INFORMATION_SCHEMA_ID, Schema.INFORMATION_SCHEMA);
    for (Schema schema : session.catalog().dependents(Schema.class, session.scope().databaseId())) {
      if (!schema.isTemporary()) {
        names.put(schema.id(), schema.name());
      }
    }
    return names;
  }

  private static RexNode nameOf(Arguments arguments, Map<Integer, String> names, String current) {
    return arguments.count() == 0 ? Literals.of(current, NAME) : byId(arguments, names);
  }

  static RexNode byId(Arguments arguments, Map<Integer, String> names) {
    return lookup(arguments.as(0, DataType.INT), names, NAME);
  }

  private static RexNode idOf(Arguments arguments, Map<Integer, String> names, String current) {
    Map<String, Integer> ids = new LinkedHashMap<>();
    names.forEach((id, name) -> ids.put(name, id));
    return byName(arguments.count() == 0 ? Literals.of(current) : arguments.text(0), ids);
  }

  /** The number that goes with a name in any case, or NULL. */
  static RexNode byName(RexNode name, Map<String, Integer> numbers) {
    Map<String, Integer> ids = new LinkedHashMap<>();
    numbers.forEach((each, number) -> ids.put(simpleKey(each), number));
    RexNode key =
        Literals.constant(name, String.class)
            .map(text -> Literals.of(simpleKey(text), NAME))
            .orElseGet(() -> Rex.call(SIMPLE_KEY, NAME, true, List.of(name)));
    return lookup(key, ids, DataType.INT);
  }

  /** What {@link #SIMPLE_KEY} computes. */
  private static String simpleKey(String name) {
    return NameText.quoted(null, null, CharMatcher.is(' ').trimTrailingFrom(name))
        .toLowerCase(Locale.ROOT);
  }

  private static RexNode lookup(RexNode key, Map<?, ?> answers, DataType type) {
    if (key instanceof RexLiteral literal) {
      return Literals.of(answers.get(Literals.value(literal)), type);
    }
    if (answers.isEmpty()) {
      return Literals.nullOf(type);
    }
    List<RexNode> operands = new ArrayList<>(List.of(key));
    answers.keySet().forEach(each -> operands.add(Literals.of(each)));
    answers.values().forEach(each -> operands.add(Literals.of(each, type)));
    return Rex.call(LOOKUP, type, true, operands);
  }

  private static String lookupSql(RexCall call) {
    int count = call.getOperands().size() / 2;
    return "list_extract([%s], list_position([%s], $0))"
        .formatted(
            ScalarOperator.operandsFrom(count + 1, call),
            IntStream.rangeClosed(1, count).mapToObj(i -> "$" + i).collect(joining(", ")));
  }

  /** With only the objects that the user may see. */
  private static SessionFacts session(Arguments arguments) {
    FunctionContext context = arguments.context();
    return SessionFacts.idle(context.sight().catalog(), context.session().scope());
  }
}
