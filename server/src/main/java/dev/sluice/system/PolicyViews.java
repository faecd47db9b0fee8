package dev.sluice.system;

import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.INT;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import java.util.List;
import java.util.stream.Stream;

/** {@code sys.security_policies} and {@code sys.security_predicates}. */
final class PolicyViews {
  private record Entry(
      SecurityPolicy policy, SecurityPolicy.Predicate predicate, String definition) {}

  private PolicyViews() {}

  static List<SystemView> all() {
    return List.of(
        ObjectViews.objects("security_policies", SecurityPolicy.class, policy -> true)
            .column("is_enabled", BIT, SecurityPolicy::enabled)
            .column("is_not_for_replication", BIT, policy -> false)
            .column("uses_database_collation", BIT, policy -> true)
            .column("is_schema_bound", BIT, SecurityPolicy::schemaBound),
        sys("security_predicates", PolicyViews::entries)
            .column("object_id", INT, entry -> entry.policy().id())
            .column(
                "security_predicate_id",
                INT,
                entry -> entry.policy().predicates().indexOf(entry.predicate()) + 1)
            .column("target_object_id", INT, entry -> entry.predicate().tableId())
            .column("predicate_definition", TEXT, Entry::definition)
            .column("predicate_type", INT, entry -> 0)
            .column("predicate_type_desc", text(60), entry -> "FILTER")
            .nulls(INT, "operation")
            .nulls(text(60), "operation_desc"));
  }

  private static Stream<Entry> entries(SystemState state) {
    return ObjectViews.inSchemas(state, SecurityPolicy.class)
        .flatMap(
            policy ->
                policy.predicates().stream()
                    .map(
                        predicate ->
                            new Entry(policy, predicate, definition(predicate, state.catalog()))));
  }

  private static String definition(SecurityPolicy.Predicate predicate, Catalog catalog) {
    InlineFunction function = catalog.get(InlineFunction.class, predicate.functionId());
    Schema schema = catalog.get(Schema.class, function.header().parentId());
    return "([%s].[%s](%s))"
        .formatted(
            schema.name().replace("]", "]]"),
            function.name().replace("]", "]]"),
            predicate.arguments());
  }
}
