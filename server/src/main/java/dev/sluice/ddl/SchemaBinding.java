package dev.sluice.ddl;

import com.google.common.collect.Iterables;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Column;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps the names in policies and schema-bound functions meaning what they did. It judges what a
 * statement did to the catalog, so it covers every kind of statement. The catalog itself refuses to
 * drop what they read.
 */
final class SchemaBinding {
  private SchemaBinding() {}

  /** Dropping a database drops all that depends on its objects. */
  static void requireIn(Database database, Set<Integer> ids, Catalog catalog) {
    for (int id : ids) {
      CatalogObject object = catalog.get(CatalogObject.class, id);
      if (catalog.databaseOf(catalog.get(Schema.class, object.header().parentId())).id()
          != database.id()) {
        throw new SluiceException(
            ErrorCode.INVALID_QUERY,
            "A security policy or a function WITH SCHEMABINDING can use only objects of its own database, and %s is in another."
                .formatted(catalog.describe(object)));
      }
    }
  }

  static void requireKept(Catalog before, CatalogEdit edit) {
    for (CatalogObject now : Iterables.concat(edit.added(), edit.altered())) {
      if (now instanceof Relation || now instanceof InlineFunction) {
        before
            .find(CatalogObject.class, now.id())
            .filter(old -> !old.equals(now))
            .ifPresent(old -> requireKept(old, now, before));
      }
    }
  }

  private static void requireKept(CatalogObject old, CatalogObject now, Catalog before) {
    for (CatalogObject user : before.dependents(CatalogObject.class, old.id())) {
      boolean kept =
          user instanceof SecurityPolicy policy
              ? policy.predicates().stream().allMatch(predicate -> suits(predicate, old, now))
              : !(user instanceof InlineFunction) || meansTheSame(old, now);
      if (!kept) {
        throw new SluiceException(
            ErrorCode.OBJECT_IN_USE,
            "Cannot change %s: it is used by %s. Drop that, make the change and create it again, all in one transaction."
                .formatted(before.describe(old), before.describe(user)));
      }
    }
  }

  private static boolean suits(
      SecurityPolicy.Predicate predicate, CatalogObject old, CatalogObject now) {
    if (predicate.functionId() == old.id() || predicate.lookups().contains(old.id())) {
      return meansTheSame(old, now);
    }
    return predicate.tableId() != old.id()
        || (old.name().equals(now.name())
            && named(predicate, (Relation) old).equals(named(predicate, (Relation) now)));
  }

  private static Set<Column> named(SecurityPolicy.Predicate predicate, Relation table) {
    return table.columns().stream()
        .filter(column -> predicate.columns().contains(column.name()))
        .collect(Collectors.toSet());
  }

  /** Even a new column could take over a name that meant one of an outer query. */
  private static boolean meansTheSame(CatalogObject old, CatalogObject now) {
    return old instanceof Relation table
        && old.name().equals(now.name())
        && table.columns().equals(((Relation) now).columns())
        && (!(old instanceof View view) || view.query().equals(((View) now).query()));
  }
}
