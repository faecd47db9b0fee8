package dev.sluice.ddl;

import dev.sluice.catalog.Authorship;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import java.util.List;

/** Stores an object whose text will run later, with those who answer for that text. */
final class Authors {
  private Authors() {}

  static void put(CatalogObject module, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    edit.put(module);
    edit.current().dependents(Authorship.class, module.id()).forEach(edit::remove);
    List<Caller> authors = context.guard().authors();
    if (!authors.isEmpty()) {
      edit.put(new Authorship(edit.newHeader(module.id(), Authorship.NAME), authors));
    }
  }
}
