package dev.sluice.session;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.FileFormat;
import dev.sluice.ddl.DefinitionContext;
import dev.sluice.ddl.ExportDefinition;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.export.ExportFiles;
import dev.sluice.export.ExportTarget;
import dev.sluice.format.text.Compression;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.BoundQuery;
import dev.sluice.sql.bind.ExportOrder;
import dev.sluice.sql.bind.NewColumns;
import dev.sluice.store.Publication;
import dev.sluice.store.WritableStore;
import dev.sluice.transaction.Transaction;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/**
 * Runs CREATE EXTERNAL TABLE AS SELECT. The table is defined first, so that mistakes show before
 * anything is written, and committed last, once its files are all there.
 */
final class Exports {
  private final Services services;
  private final SessionState state;
  private final StatementRun run;
  private final Function<Catalog, Binder> binders;
  private final BiFunction<Catalog, List<Option>, PlanRunner> runners;

  Exports(
      Services services,
      SessionState state,
      StatementRun run,
      Function<Catalog, Binder> binders,
      BiFunction<Catalog, List<Option>, PlanRunner> runners) {
    this.services = services;
    this.state = state;
    this.run = run;
    this.binders = binders;
    this.runners = runners;
  }

  /** Returns the number of rows written. */
  long run(Statement.Export export, Function<CatalogEdit, DefinitionContext> contexts) {
    if (state.openTransaction().isPresent() || !state.snapshot().autoCommit()) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_STATE,
          "CREATE EXTERNAL TABLE AS SELECT cannot run in a transaction, since files cannot be rolled back. Commit first, and turn auto-commit on.");
    }
    Transaction transaction = services.transactions().begin();
    run.onEnd(transaction::rollback);
    Catalog before = transaction.catalog();
    Binder binder = binders.apply(before);
    BoundQuery query = binder.query(export.query());
    List<String> names = export.columns().stream().map(Identifier::text).toList();
    ExportDefinition definition =
        ExportDefinition.of(export, NewColumns.of(query, export.query(), names));
    transaction.define(
        edit -> {
          services.definitions().run(definition.table(), contexts.apply(edit));
          return edit;
        });
    Catalog after = transaction.catalog();
    ExternalTable table =
        (ExternalTable) after.findRelation(export.table(), binder.scope()).orElseThrow();
    if (table.fileFormatId() == null) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED, "Only files can be exported to. Name a data source of files.");
    }
    ExportTarget target =
        ExportTarget.of(
            services.externalTables().fileTable(table, after, state.openKeys()),
            definition.partition(),
            definition.fileBytes(),
            services.lake(),
            run);
    RelNode rows =
        new ExportOrder(definition.partition(), definition.sort(), definition.interleaved())
            .apply(query.checkingLengths());
    Path scratch = services.transactions().spillFolder();
    WritableStore store =
        services.lake().open(target.table().root(), target.table().credential(), run);
    try (Publication publication = new Publication(store, target.folder(), scratch)) {
      long count =
          new ExportFiles(target, compression(table, after), publication, scratch)
              .write(runners.apply(before, export.hints()).query(rows));
      run.checkCancelled();
      publication.publish();
      commit(transaction, publication);
      return count;
    }
  }

  /** Another session may have taken the table's name meanwhile, or dropped its source. */
  private void commit(Transaction transaction, Publication publication) {
    try {
      run.checkCancelled();
      transaction.commit();
    } catch (RuntimeException e) {
      publication.withdraw();
      throw e;
    }
  }

  private static Compression compression(ExternalTable table, Catalog catalog) {
    FileFormat.Codec codec =
        catalog.get(FileFormat.class, requireNonNull(table.fileFormatId())).codec();
    return codec == null ? Compression.NONE : Compression.valueOf(codec.name());
  }
}
