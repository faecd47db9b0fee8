package dev.sluice.session;

import dev.sluice.cluster.ClusterFailure;
import dev.sluice.cluster.ClusterLease;
import dev.sluice.cluster.Clusters;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.pushdown.RemoteQuery;
import dev.sluice.plan.pushdown.RemoteSource;
import dev.sluice.plan.pushdown.RemoteTables;
import dev.sluice.plan.remote.Dialect;
import dev.sluice.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has clusters do their part of one plan, before the engine starts, or finds that they cannot. */
final class ClusterRun {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterRun.class);
  private static final String ENGINE = "trino";

  private final Clusters clusters;
  private final StatementRun run;
  private final List<ClusterChoice.Work> work;
  private final boolean forced;
  private final List<ClusterLease> leases = new ArrayList<>();

  ClusterRun(Clusters clusters, StatementRun run, List<ClusterChoice.Work> work, boolean forced) {
    this.clusters = clusters;
    this.run = run;
    this.work = work;
    this.forced = forced;
    run.onEnd(this::discardResults);
  }

  /** What EXPLAIN says under the plan. */
  List<String> notes() {
    return run.record().concealsRows()
        ? List.of("Files are read by a cluster. The details are withheld.")
        : obstacles();
  }

  /** The tables as the clusters would read them. */
  Map<TableScan, RemoteTables.InCluster> tables() {
    Map<TableScan, RemoteTables.InCluster> byScan = new HashMap<>();
    for (ClusterChoice.Work part : work) {
      ClusterLease lease = clusters.lease(part.cluster(), run);
      leases.add(lease);
      RemoteSource source = new RemoteSource(part.name(), lease, Dialect.ofCluster(), null);
      part.tables()
          .forEach(
              (mention, table) ->
                  byScan.put(
                      mention.scan(),
                      new RemoteTables.InCluster(
                          source, lease.add(mention.table().id(), table), table.columns())));
    }
    return byScan;
  }

  /**
   * The plan whose cluster queries have all answered. Empty if the gateway must do their work.
   *
   * @param pushdown makes the plan for which these tables are read elsewhere
   */
  Optional<RelNode> attempt(Function<Map<TableScan, RemoteTables.InCluster>, RelNode> pushdown) {
    obstacles().forEach(this::tell);
    for (boolean isFirst = true; ; isFirst = false) {
      try {
        return Optional.of(runQueries(pushdown));
      } catch (ClusterFailure failure) {
        discardResults();
        if (!isFirst || failure.kind() != ClusterFailure.Kind.OUTDATED) {
          giveUp(failure);
          return Optional.empty();
        }
      }
    }
  }

  private RelNode runQueries(Function<Map<TableScan, RemoteTables.InCluster>, RelNode> pushdown) {
    boolean conceals = run.record().concealsRows();
    if (conceals || work.stream().anyMatch(part -> !part.tables().isEmpty())) {
      run.record().engine(ENGINE);
    }
    RelNode plan = pushdown.apply(tables());
    for (RelNode node : Plans.nodes(plan)) {
      if (node instanceof RemoteQuery query && query.source().lease() instanceof ClusterLease) {
        query.runAhead();
      }
    }
    if (conceals && leases.stream().noneMatch(ClusterLease::hasAnswered)) {
      // Or else a cluster that is down would tell whether any hidden file was left to read.
      work.forEach(part -> clusters.ping(part.cluster(), run));
    }
    return plan;
  }

  private void giveUp(ClusterFailure failure) {
    boolean conceals = run.record().concealsRows();
    String problem = failure.getMessage();
    if (conceals && failure.kind() != ClusterFailure.Kind.UNAVAILABLE) {
      // It may depend on hidden rows, so the user learns nothing of it.
      tell("The cluster could not be used. " + problem);
      return;
    }
    boolean declined = failure.kind() == ClusterFailure.Kind.DECLINED;
    if (forced && !declined) {
      ErrorCode code = failure.failure().code();
      throw new SluiceException(
          code == ErrorCode.SOURCE_DENIED ? code : ErrorCode.SOURCE_UNAVAILABLE,
          "The cluster could not be used. Without FORCE EXTERNALPUSHDOWN, the query would run in the gateway. "
              + problem);
    }
    run.record().engine(null);
    String message =
        declined
            ? "The query ran in the gateway, since the cluster could not compute it in the same way."
            : "The query ran in the gateway, since the cluster could not be used.";
    LOG.warn("Request {}: {} {}", run.record().id(), message, problem);
    run.warnOfThisRun(conceals ? message : message + " " + problem);
  }

  private void tell(String message) {
    if (run.record().concealsRows()) {
      LOG.warn("Request {}: {}", run.record().id(), message);
    } else {
      run.warnOfThisRun(message);
    }
  }

  private List<String> obstacles() {
    return work.stream().flatMap(part -> part.obstacles().stream()).toList();
  }

  private void discardResults() {
    leases.forEach(ClusterLease::close);
    leases.clear();
  }
}
