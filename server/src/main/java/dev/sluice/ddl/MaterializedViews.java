package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import java.util.List;
import java.util.Map;

/** What CREATE and ALTER MATERIALIZED VIEW do to the catalog. The session stores the rows. */
final class MaterializedViews {
  private static final String FOR_APPEND = "FOR_APPEND";
  private static final List<String> OPTIONS =
      List.of(TableLayout.DISTRIBUTION, FOR_APPEND, MaxStaleness.OPTION);

  private MaterializedViews() {}

  static void create(Definition.CreateMaterializedView create, DefinitionContext context) {
    Options options = new Options("CREATE MATERIALIZED VIEW", create.options(), OPTIONS);
    options.checkMaxStaleness();
    View view = Views.define(create.view(), context);
    TableLayout.check(options.find(TableLayout.DISTRIBUTION).stream().toList(), view.columns());
    View.Materialization stored =
        new View.Materialization(options.recorded(Map.of(), OPTIONS), false);
    context.edit().put(view.with(view.header(), stored));
  }

  static void alter(Definition.AlterMaterializedView alter, DefinitionContext context) {
    View view = (View) new Names(context).require(ObjectKind.VIEW, alter.name());
    View.Materialization old = view.materialization();
    if (old == null) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s is a plain view. Drop it, and run CREATE MATERIALIZED VIEW.".formatted(view.name()));
    }
    if (old.disabled() != alter.disables()) {
      CatalogEdit edit = context.edit();
      edit.put(
          view.with(
              edit.modifiedHeader(view),
              new View.Materialization(old.options(), alter.disables())));
    }
  }
}
