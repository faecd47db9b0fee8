package dev.sluice.session;

import com.google.common.base.Stopwatch;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.ListScan;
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
  private final StatementRun run;
  private final Function<List<Option>, PlanRunner> runners;

  Explainer(
      Binder binder,
      SessionIdentities identities,
      StatementRun run,
      Function<List<Option>, PlanRunner> runners) {
    this.binder = binder;
    this.identities = identities;
    this.run = run;
    this.runners = runners;
  }

  Result explain(Statement.Explain explain) {
    List<String> lines =
        explain.analyze() ? analyze(explain.statement()) : preview(explain.statement());
    Scan scan =
        new ListScan(
            List.of(COLUMNS.get(0).column().type()),
            lines.stream().map(Collections::<@Nullable Object>singletonList).toList());
    return new Result.Rows(COLUMNS, new Cursor(run, scan.start(List.of(0)).newReader()));
  }

  private List<String> preview(Statement subject) {
    if (subject instanceof Statement.Query query) {
      return preview(binder.query(query.query()).plan(), query.hints());
    }
    if (ChangeBinder.takes(subject)) {
      return preview(
          binder.changes(identities::isExplicit).bind(subject).rows(), ChangeBinder.hints(subject));
    }
    if (subject instanceof Statement.CreateTableAs create) {
      return preview(binder.query(create.query()).plan(), create.hints());
    }
    if (subject instanceof Statement.Export export) {
      return preview(binder.query(export.query()).plan(), export.hints());
    }
    throw new SluiceException(
        ErrorCode.NOT_SUPPORTED,
        "EXPLAIN takes a SELECT, an INSERT, UPDATE, DELETE or MERGE, or a CREATE TABLE AS.");
  }

  private List<String> preview(RelNode plan, List<Option> hints) {
    PlanRunner runner = runners.apply(hints);
    return runner.describe(runner.preview(plan), false);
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
    List<String> lines = new ArrayList<>(runner.describe(plan, true));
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
