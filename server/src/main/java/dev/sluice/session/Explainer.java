package dev.sluice.session;

import com.google.common.base.Stopwatch;
import dev.sluice.copy.CopyUse;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.ChangeBinder;
import dev.sluice.system.ViewReports;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** EXPLAIN, which reads no rows, and EXPLAIN ANALYZE, which runs the query and drops its rows. */
final class Explainer {
  static final Column COLUMN = new Column("plan", DataType.nvarchar(DataType.MAX), false);

  private final Binder binder;
  private final QueryPlanner queries;
  private final SessionIdentities identities;
  private final StatementRun run;
  private final Function<List<Option>, PlanRunner> runners;

  Explainer(
      Binder binder,
      QueryPlanner queries,
      SessionIdentities identities,
      StatementRun run,
      Function<List<Option>, PlanRunner> runners) {
    this.binder = binder;
    this.queries = queries;
    this.identities = identities;
    this.run = run;
    this.runners = runners;
  }

  Result explain(Statement.Explain explain) {
    Statement subject = explain.statement();
    List<String> lines =
        switch (explain.mode()) {
          case PLAN -> preview(subject);
          case ANALYZE -> analyze(select(subject, explain.mode()));
          case WITH_RECOMMENDATIONS -> recommend(select(subject, explain.mode()));
        };
    return Cursor.listed(
        List.of(COLUMN),
        lines.stream().map(Collections::<@Nullable Object>singletonList).toList(),
        run);
  }

  private List<String> preview(Statement subject) {
    if (subject instanceof Statement.Query query) {
      return queries.explain(query).preview();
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

  private QueryRun select(Statement subject, Statement.Explain.Mode mode) {
    if (subject instanceof Statement.Query query) {
      return queries.explain(query);
    }
    throw new SluiceException(ErrorCode.NOT_SUPPORTED, "EXPLAIN " + mode + " takes a SELECT.");
  }

  private List<String> analyze(QueryRun query) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    QueryRun.Analysis analysis = query.analyze();
    List<String> lines = new ArrayList<>(analysis.lines());
    String fetched =
        "; fetched %s bytes from blob stores and %s rows from databases"
            .formatted(run.record().bytesFetched(), run.record().sourceRows());
    lines.add(
        "Returned %s rows in %s ms%s"
            .formatted(
                analysis.rows(),
                stopwatch.elapsed().toMillis(),
                run.record().concealsRows() ? "" : fetched));
    CopyUse copies = run.record().copies();
    if (copies.read() + copies.made() > 0 && !run.record().concealsRows()) {
      lines.add("Columnar copies: read %s, made %s".formatted(copies.read(), copies.made()));
    }
    return lines;
  }

  private static List<String> recommend(QueryRun query) {
    List<String> lines = new ArrayList<>(query.preview());
    List<ViewReports.Proposal> proposals = query.proposals();
    lines.add(proposals.isEmpty() ? "No view is recommended" : "Recommended:");
    proposals.forEach(proposal -> lines.add(proposal.statement()));
    return lines;
  }
}
