package dev.sluice.sqltests.cluster;

import static dev.sluice.sqltests.cluster.ClusterGateway.FORCE;
import static dev.sluice.sqltests.cluster.ClusterGateway.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.sqltests.cluster.ClusterGateway.Run;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.SeaweedFs;
import dev.sluice.testing.Trino;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What happens to a query while the cluster works on it. */
@Timeout(300)
class ClusterFaultTest extends WithCluster {
  private static final String TOTAL = "SELECT SUM(n) FROM numbers";

  /** Billions of pairs of rows. */
  private static final String ENDLESS =
      "SELECT COUNT_BIG(*) FROM numbers a JOIN numbers b ON a.k = b.k AND a.n + b.n = 7";

  @Test
  void cancelStopsTheQueryInTheCluster() throws Exception {
    Path file = lake.declareNumbers(1_000_000);
    try (Connection connection = lake.gateway.connect();
        Statement statement = connection.createStatement()) {
      FutureTask<Boolean> query =
          inBackground(() -> statement.execute(ENDLESS + " OPTION (" + FORCE + ")"));
      await(() -> statesOfJoinsOver(file).contains("RUNNING"));
      statement.cancel();
      assertThatThrownBy(query::get)
          .cause()
          .isInstanceOfSatisfying(
              SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("HY008"));
    }
    await(() -> statesOfJoinsOver(file).equals(List.of("FAILED")));
    assertThat(lake.inCluster("SELECT MAX(n) FROM numbers")).containsExactly("999999");
  }

  @Test
  void aWorkerThatDiesGivesACleanErrorUnderForceAndOtherwiseTheRightAnswer() throws Exception {
    Path file = lake.declareNumbers(1_000_000);
    lake.setOnSource("RESOURCE_MANAGER_THRESHOLD", "1KB");
    try (FaultProxy proxy = inFrontOfCluster()) {
      FutureTask<Run> forced = inBackground(() -> lake.run(ENDLESS, FORCE));
      await(() -> forced.isDone() || statesOfJoinsOver(file).contains("RUNNING"));
      if (forced.isDone()) {
        throw new AssertionError("It ended too soon: " + forced.get());
      }
      // The worker dies as the coordinator takes the second query, and well into the first.
      beforeTheQuery(
          proxy,
          () -> {
            trino.killWorker();
            return null;
          });
      Run fallen = lake.run(TOTAL);
      assertThat(fallen.rows()).containsExactly("499999500000");
      assertThat(fallen.engine()).isEqualTo("local");
      assertThat(fallen.warnings())
          .singleElement()
          .asString()
          .contains("ran in the gateway", "Query failed");
      assertThatThrownBy(forced::get)
          .cause()
          .hasMessageContainingAll("The cluster could not be used", "worker node")
          .isInstanceOfSatisfying(
              SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("HV00N"));
    } finally {
      trino.restartWorker();
    }
    lake.setOnSource("RESOURCE_MANAGER_LOCATION", trino.location(Trino.LAKE));
    assertThat(lake.inCluster(TOTAL)).containsExactly("499999500000");
  }

  @Test
  void filesThatChangeAfterTheyWerePinnedAreNoticedAndNewOnesAreLeftOut() throws Exception {
    Path file = lake.declareNumbers(10);
    try (FaultProxy proxy = inFrontOfCluster()) {
      beforeTheQuery(proxy, () -> lake.write("numbers/b.parquet", "SELECT 100 AS n, 0 AS k"));
      assertThat(lake.run(TOTAL, FORCE).rows()).containsExactly("45");

      beforeTheQuery(proxy, () -> lake.write("numbers/b.parquet", "SELECT 200 AS n, 0 AS k"));
      assertChanged("b.parquet");

      beforeTheQuery(proxy, () -> Files.deleteIfExists(file));
      assertChanged("a.parquet");

      proxy.always(FaultProxy.PASS);
      assertThat(lake.inCluster(TOTAL)).containsExactly("200");
    }
  }

  @Test
  void objectsInS3AreReadAndAChangeIsNoticed() throws Exception {
    SeaweedFs s3 = trino.s3();
    lake.close();
    lake =
        new ClusterGateway(
            trino.location(Trino.S3_LAKE),
            settings -> settings.withEndpoints(Map.of(SeaweedFs.HOST, s3.endpoint())));
    String key = "numbers/k=1/a b.parquet";
    s3.upload(SeaweedFs.BUCKET, key, lake.write("first.parquet", "SELECT 1 AS n"));
    Path second = lake.write("second.parquet", "SELECT 2 AS n");
    lake.gateway.execute(
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL s3 WITH IDENTITY = 'S3 Access Key', SECRET = '%s:%s'"
            .formatted(SeaweedFs.KEY_ID, s3.secret()),
        "ALTER EXTERNAL DATA SOURCE lake SET LOCATION = 's3://%s/%s', CREDENTIAL = s3"
            .formatted(SeaweedFs.HOST, SeaweedFs.BUCKET));
    lake.declare("numbers (n int, k int)", "numbers/");
    assertThat(lake.inCluster("SELECT k, SUM(n) FROM numbers GROUP BY k")).containsExactly("1|1");

    try (FaultProxy proxy = inFrontOfCluster(Trino.S3_LAKE)) {
      beforeTheQuery(
          proxy,
          () -> {
            s3.upload(SeaweedFs.BUCKET, key, second);
            return null;
          });
      assertChanged("a b.parquet");
      proxy.always(FaultProxy.PASS);
      assertThat(lake.inCluster(TOTAL)).containsExactly("2");
      lake.gateway.execute("DROP EXTERNAL TABLE numbers");
      lake.declare("numbers (n int, k int)", "numbers/");
      assertThat(lake.inCluster(TOTAL)).containsExactly("2");
    }
  }

  private void assertChanged(String file) {
    assertThatThrownBy(() -> lake.run(TOTAL, FORCE))
        .hasMessageContaining(file)
        .isInstanceOfSatisfying(
            SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("HV021"));
  }

  private FaultProxy inFrontOfCluster() throws IOException, SQLException {
    return inFrontOfCluster(Trino.LAKE);
  }

  private FaultProxy inFrontOfCluster(String catalog) throws IOException, SQLException {
    FaultProxy proxy = new FaultProxy(URI.create("http://127.0.0.1:" + trino.port()));
    lake.setOnSource(
        "RESOURCE_MANAGER_LOCATION", "trino://" + proxy.endpoint().getAuthority() + "/" + catalog);
    return proxy;
  }

  /** Acts when the files have been pinned and checked, as {@link #TOTAL} is on its way. */
  private static void beforeTheQuery(FaultProxy proxy, Callable<?> action) {
    proxy.always(
        (request, cluster) -> {
          if (request.contains("SUM(")) {
            try {
              action.call();
            } catch (Exception e) {
              throw new IllegalStateException(e);
            }
          }
          return cluster.apply(request);
        });
  }

  private List<String> statesOfJoinsOver(Path file) throws SQLException {
    return trino.run(
        "SELECT state FROM system.runtime.queries WHERE source = 'Sluice' AND query LIKE '%"
            + file
            + "% JOIN %'");
  }

  private static <T> FutureTask<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
