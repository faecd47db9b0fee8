package dev.sluice.session;

import com.google.common.base.Stopwatch;
import dev.sluice.catalog.Catalog;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.ListScan;
import dev.sluice.plan.PlanText;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.ChangeBinder;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** EXPLAIN, which reads no table, and EXPLAIN ANALYZE, which runs the query and drops its rows. */
final class Explainer {
  static final List<ResultColumn> COLUMNS =
      List.of(new ResultColumn(new Column("plan", DataType.nvarchar(DataType.MAX), false), null));

  private final Binder binder;
  private final SessionIdentities identities;
  private final Catalog catalog;
  private final StatementRun run;
  private final Function<List<Option>, PlanRunner> runners;

  Explainer(
      Binder binder,
      SessionIdentities identities,
      Catalog catalog,
      StatementRun run,
      Function<List<Option>, PlanRunner> runners) {
    this.binder = binder;
    this.identities = identities;
    this.catalog = catalog;
    this.run = run;
    this.runners = runners;
  }

  Result explain(Statement.Explain explain) {
    List<String> lines =
        explain.analyze()
            ? analyze(explain.statement())
            : PlanText.lines(preview(explain.statement()), catalog, false);
    Scan scan =
        new ListScan(
            List.of(COLUMNS.get(0).column().type()),
            lines.stream().map(Collections::<@Nullable Object>singletonList).toList());
    return new Result.Rows(COLUMNS, new Cursor(run, scan.start(List.of(0)).newReader()));
  }

  private RelNode preview(Statement subject) {
    if (subject instanceof Statement.Query query) {
      return runners.apply(query.hints()).preview(binder.query(query.query()).plan());
    }
    if (ChangeBinder.takes(subject)) {
      return runners
          .apply(ChangeBinder.hints(subject))
          .preview(binder.changes(identities::isExplicit).bind(subject).rows());
    }
    if (subject instanceof Statement.CreateTableAs create) {
      return runners.apply(create.hints()).preview(binder.query(create.query()).plan());
    }
    throw new SluiceException(
        ErrorCode.NOT_SUPPORTED,
        "EXPLAIN takes a SELECT, an INSERT, UPDATE, DELETE or MERGE, or a CREATE TABLE AS.");
  }

  private List<String> analyze(Statement subject) {
    if (!(subject instanceof Statement.Query query)) {
      throw new SluiceException(ErrorCode.NOT_SUPPORTED, "EXPLAIN ANALYZE takes a SELECT.");
    }
    Stopwatch stopwatch = Stopwatch.createStarted();
    PlanRunner runner = runners.apply(query.hints());
    RelNode plan = runner.optimize(binder.query(query.query()).plan());
    long rows = 0;
    try (RowReader reader = runner.start(plan)) {
      for (RowBatch batch = new RowBatch(TSqlTypeFactory.columnTypes(plan.getRowType()));
          reader.read(batch);
          batch.clear()) {
        rows += batch.size();
      }
    }
    List<String> lines = new ArrayList<>(PlanText.lines(plan, catalog, true));
    lines.add(
        "Returned %s rows in %s ms; fetched %s bytes from blob stores and %s rows from databases"
            .formatted(
                rows,
                stopwatch.elapsed().toMillis(),
                run.record().bytesFetched(),
                run.record().sourceRows()));
    return lines;
  }
}
