package dev.sluice.ddl;

import com.google.common.collect.Maps;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** CREATE, ALTER and DROP SECURITY POLICY. */
final class SecurityPolicies {
  private static final String STATE = "STATE";
  private static final String SCHEMABINDING = "SCHEMABINDING";

  private SecurityPolicies() {}

  static void define(Definition.DefinePolicy definition, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    Names names = new Names(context);
    boolean creates = definition.creates();
    Header header =
        names.headerInSchema(
            SecurityPolicy.class,
            creates ? Definition.DefineView.Mode.CREATE : Definition.DefineView.Mode.ALTER,
            definition.name(),
            () -> missing(definition.name()));
    if (!creates && definition.changes().isEmpty() && definition.options().isEmpty()) {
      throw invalid(
          "ALTER SECURITY POLICY needs ADD, ALTER or DROP FILTER PREDICATE, or WITH (STATE = ON | OFF).");
    }
    SecurityPolicy old =
        edit.current()
            .find(SecurityPolicy.class, header.id())
            .orElse(new SecurityPolicy(header, List.of(), true, true));
    Options options =
        new Options(
            (creates ? "CREATE" : "ALTER") + " SECURITY POLICY",
            definition.options(),
            creates ? List.of(STATE, SCHEMABINDING) : List.of(STATE));
    Map<Integer, SecurityPolicy.Predicate> byTable =
        new LinkedHashMap<>(Maps.uniqueIndex(old.predicates(), SecurityPolicy.Predicate::tableId));
    for (Definition.DefinePolicy.Change change : definition.changes()) {
      apply(change, byTable, context);
    }
    SecurityPolicy policy =
        new SecurityPolicy(
            header,
            List.copyOf(byTable.values()),
            isOn(options, STATE, old.enabled()),
            isOn(options, SCHEMABINDING, old.schemaBound()));
    SchemaBinding.requireIn(names.databaseOf(header), policy.references(), edit.current());
    edit.put(policy);
    byTable.keySet().forEach(tableId -> requireOneFilter(tableId, edit.current()));
  }

  static void drop(Definition.DropPolicies drop, DefinitionContext context) {
    new Names(context)
        .dropFromSchema(
            SecurityPolicy.class, drop.names(), drop.ifExists(), SecurityPolicies::missing);
  }

  private static void apply(
      Definition.DefinePolicy.Change change,
      Map<Integer, SecurityPolicy.Predicate> byTable,
      DefinitionContext context) {
    Relation table = table(change.table(), context);
    if (byTable.containsKey(table.id()) == change.adds()) {
      throw invalid(
              (change.adds()
                      ? "The policy already has a predicate on %s. Use ALTER FILTER PREDICATE."
                      : "The policy has no predicate on %s. sys.security_predicates lists them.")
                  .formatted(change.table()))
          .at(change.table().position());
    }
    ObjectName name = change.function();
    if (name == null) {
      byTable.remove(table.id());
      return;
    }
    InlineFunction function =
        context
            .edit()
            .current()
            .findInSchema(InlineFunction.class, name, context.scope())
            .orElseThrow(() -> Functions.missing(name));
    try {
      byTable.put(
          table.id(),
          context.binder(context.scope()).predicate(table, function, change.arguments()));
    } catch (SluiceException e) {
      // Its own position is counted from the start of the arguments.
      throw new SluiceException(e.code(), e.problem(), e).at(name.position());
    }
  }

  private static Relation table(ObjectName name, DefinitionContext context) {
    Names.requireNotSystem(name.schema());
    Relation table =
        context
            .edit()
            .current()
            .findRelation(name, context.scope())
            .orElseThrow(
                () ->
                    new SluiceException(
                            ErrorCode.OBJECT_NOT_FOUND,
                            "There is no table %s. Check the name.".formatted(name))
                        .at(name.position()));
    if (table instanceof View || Schema.isTemporary(table.name())) {
      throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "A predicate on a view or a #table is not supported. Put it on the tables that hold the rows.")
          .at(name.position());
    }
    return table;
  }

  private static void requireOneFilter(int tableId, Catalog catalog) {
    List<SecurityPolicy> policies = SecurityPolicy.filtering(tableId, catalog);
    if (policies.size() > 1) {
      throw invalid(
          "The policies %s and %s would both filter %s. Turn one off, or join their predicates in one function."
              .formatted(
                  policies.get(0).name(),
                  policies.get(1).name(),
                  catalog.describe(catalog.get(Relation.class, tableId))));
    }
  }

  private static boolean isOn(Options options, String name, boolean otherwise) {
    return options.choice(name, List.of("ON", "OFF")).map("ON"::equals).orElse(otherwise);
  }

  private static SluiceException missing(ObjectName name) {
    return new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "There is no security policy %s. sys.security_policies lists them.".formatted(name))
        .at(name.position());
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_QUERY, problem);
  }
}
