package dev.sluice.sqltests.writing;

import static dev.sluice.sqltests.writing.Lakes.export;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An export that does not succeed leaves no data and no table, and harms nothing. */
@ExtendWith(SharedLakes.class)
class ExportSafetyTest {
  private final Lakes lakes;

  ExportSafetyTest(Lakes lakes) {
    this.lakes = lakes;
  }

  private static final String THREE_PARTS =
      "SELECT value AS k, value AS v FROM GENERATE_SERIES(1, 3)";
  private static final String PARTITIONED = "pq, PARTITION_BY = (k)";
  private static final String ENDLESS =
      "SELECT value AS k, REPLICATE('x', 1000) AS v FROM GENERATE_SERIES(1, 2000000000)";

  @Test
  void aLocationWithDataIsRefused() throws Exception {
    lakes.write("held/deep/mine.txt", "mine");
    lakes.write("free/_SUCCESS", "kept");
    lakes.assertFails(export("held", "disk", "pq", THREE_PARTS), "already holds data", "mine.txt");
    assertThat(lakes.files("held"))
        .singleElement(InstanceOfAssertFactories.PATH)
        .hasContent("mine");
    lakes.run(export("free", "disk", "pq", THREE_PARTS), "DROP EXTERNAL TABLE free");
    lakes.assertFails(export("free", "disk", "pq", THREE_PARTS), "already holds data");
    assertThat(lakes.files("free"))
        .hasSize(2)
        .first(InstanceOfAssertFactories.PATH)
        .hasContent("kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "blobs"})
  void aLateFailureLeavesNothing(String source) throws Exception {
    String name = "late_" + source;
    String query =
        "SELECT value AS k, REPLICATE('x', 100) + IIF(value = 25000, %s, 'y') AS v FROM GENERATE_SERIES(1, 25000)";
    lakes.run("CREATE EXTERNAL FILE FORMAT " + name + " WITH (FORMAT_TYPE = DELIMITEDTEXT)");
    lakes.assertFails(
        export(name, source, name + ", FILE_SIZE_MB = 1", query.formatted("'|'")), "cannot hold");
    assertThat(lakes.download(source, name)).isEmpty();
    assertThat(
            lakes.update(export(name, source, name + ", FILE_SIZE_MB = 1", query.formatted("'z'"))))
        .isEqualTo(25000);
    assertThat(lakes.download(source, name)).hasSize(3);
    assertThat(lakes.rows("SELECT COUNT(DISTINCT k) FROM " + name)).containsExactly("25000");
  }

  @Test
  void aCancelledExportLeavesNothing() throws Exception {
    try (Connection other = lakes.gateway.connect();
        Statement statement = other.createStatement()) {
      Future<?> running =
          start(
              () ->
                  statement.execute(export("cancelled", "disk", "csv, FILE_SIZE_MB = 1", ENDLESS)));
      awaitStagedFile("cancelled", running);
      assertThat(lakes.rows("SELECT name FROM sys.external_tables WHERE name = 'cancelled'"))
          .isEmpty();
      statement.cancel();
      assertThatThrownBy(running::get).hasMessageContaining("cancel");
    }
    assertThat(lakes.files("cancelled")).isEmpty();
  }

  @Test
  void transactionsAreRefusedAndStockClientsAreNot() throws Exception {
    try (Connection other = lakes.gateway.connect()) {
      other.setAutoCommit(false);
      assertThatThrownBy(() -> Sql.execute(other, export("stock", "disk", "pq", THREE_PARTS)))
          .hasMessageContaining("cannot run in a transaction");
      other.setAutoCommit(true);
      other.setReadOnly(true);
      assertThatThrownBy(() -> Sql.execute(other, export("stock", "disk", "pq", THREE_PARTS)))
          .hasMessageContaining("read-only");
    }
    try (Connection stock =
            DriverManager.getConnection(
                lakes
                    .gateway
                    .jdbcUrl()
                    .replace(
                        "jdbc:sluice:", "jdbc:avatica:remote:serialization=protobuf;url=http:"),
                "admin",
                TestGateway.PASSWORD);
        Statement statement = stock.createStatement()) {
      assertThat(statement.executeUpdate(export("stock", "disk", "pq", THREE_PARTS))).isEqualTo(3);
      assertThatThrownBy(() -> statement.execute("COPY INTO t FROM 'x'"))
          .hasMessageContaining("could apply twice");
    }
  }

  /** The proxy holds an export at its second file's commit, while something else happens. */
  @Test
  void anExportThatIsOvertakenOrRefusedWithdraws() throws Exception {
    try (FaultProxy proxy = new FaultProxy(lakes.azurite.endpoint());
        TestGateway slow =
            TestGateway.start(
                settings -> settings.withEndpoints(Map.of(Azurite.HOST, proxy.endpoint())));
        Connection connection = slow.connect()) {
      lakes.define(connection);

      proxy.always(
          atSecondCommit(() -> lakes.update(export("raced", "blobs", "pq", "SELECT 9 AS k"))));
      assertThatThrownBy(
              () -> Sql.execute(connection, export("raced", "blobs", PARTITIONED, THREE_PARTS)))
          .hasMessageContaining("already holds data");
      assertThat(lakes.blobs("raced")).hasSize(1);
      assertThat(lakes.rows("SELECT * FROM raced")).containsExactly("9");

      proxy.always(atSecondCommit(() -> slow.rows("CREATE VIEW named AS SELECT 1 AS a; SELECT 1")));
      assertThatThrownBy(
              () -> Sql.execute(connection, export("named", "blobs", PARTITIONED, THREE_PARTS)))
          .hasMessageContaining("named");
      assertThat(lakes.blobs("named")).isEmpty();

      proxy.always(
          (request, store) ->
              (isSecondCommit(request) ? FaultProxy.reply(403, "") : FaultProxy.PASS)
                  .answer(request, store));
      assertThatThrownBy(
              () -> Sql.execute(connection, export("denied", "blobs", PARTITIONED, THREE_PARTS)))
          .hasMessageContaining("part-00001");
      assertThat(lakes.blobs("denied")).noneMatch(name -> name.contains("part-"));
      assertThat(Sql.rows(connection, "SELECT name FROM sys.external_tables")).isEmpty();
    }
  }

  /** One kill finds a local export staging its files, and one to blobs between two commits. */
  @Test
  @Tag("long")
  void aKilledExportLeavesNoDataAndRunsAgain(@TempDir Path data) throws Exception {
    lakes.azurite.upload(Lakes.CONTAINER, "killed/old.csv", "0,0\n");
    lakes.write("killed/old.csv", "0,0\n");
    String create =
        "CREATE EXTERNAL TABLE %s_new WITH (LOCATION = 'killed/new', DATA_SOURCE = %1$s, FILE_FORMAT = csv%s) AS %s";
    String toBlobs = create.formatted("blobs", ", PARTITION_BY = (k)", THREE_PARTS);
    try (FaultProxy proxy = new FaultProxy(lakes.azurite.endpoint());
        GatewayProcess process =
            GatewayProcess.start(
                data,
                List.of("-XX:TieredStopAtLevel=1"),
                "--allow-dir",
                lakes.gateway.lake().toString(),
                "--endpoint",
                Azurite.HOST + "=" + proxy.endpoint())) {
      Connection first = process.connect();
      Connection second = process.connect();
      lakes.define(first);
      CountDownLatch killed = new CountDownLatch(1);
      CountDownLatch held = new CountDownLatch(1);
      proxy.always(
          (request, store) -> {
            if (!isSecondCommit(request)) {
              return store.apply(request);
            }
            held.countDown();
            killed.await();
            return "";
          });
      Future<?> remote = start(() -> second.createStatement().execute(toBlobs));
      assertThat(held.await(2, TimeUnit.MINUTES)).isTrue();
      Future<?> local =
          start(
              () ->
                  first
                      .createStatement()
                      .execute(create.formatted("disk", ", FILE_SIZE_MB = 1", ENDLESS)));
      awaitStagedFile("killed/new", local);
      process.kill();
      killed.countDown();
      assertThatThrownBy(remote::get).hasCauseInstanceOf(SQLException.class);
      assertThatThrownBy(local::get).hasCauseInstanceOf(SQLException.class);
    }
    assertThat(lakes.files("killed/new"))
        .allMatch(file -> file.getFileName().toString().startsWith("."));
    assertThat(lakes.blobs("killed/new")).anyMatch(name -> name.contains("k=1/part-"));
    String parent =
        "SELECT * FROM OPENROWSET(BULK 'killed/**', DATA_SOURCE = '%s', FORMAT = 'CSV') WITH (v int) AS r";
    assertThat(lakes.rows(parent.formatted("disk") + " UNION ALL " + parent.formatted("blobs")))
        .containsExactly("0", "0");

    GatewaySettings settings =
        GatewaySettings.of(data)
            .withAddress(GatewaySettings.DEFAULT_HOST, 0)
            .withAllowedDirectories(List.of(lakes.gateway.lake()))
            .withEndpoints(Map.of(Azurite.HOST, lakes.azurite.endpoint()));
    try (Gateway again = Gateway.start(settings);
        Connection connection =
            DriverManager.getConnection(again.jdbcUrl(), "admin", GatewayProcess.PASSWORD)) {
      assertThat(Sql.rows(connection, "SELECT name FROM sys.external_tables")).isEmpty();
      Sql.execute(connection, toBlobs, create.formatted("disk", "", THREE_PARTS));
      assertThat(
              Sql.rows(
                  connection,
                  "SELECT COUNT(*) FROM disk_new UNION ALL SELECT COUNT(*) FROM blobs_new"))
          .containsExactly("3", "3");
    }
    // Readers that know nothing of markers now see the right files too.
    assertThat(lakes.blobs("killed/new")).filteredOn(name -> name.contains("/part-")).hasSize(3);
    assertThat(lakes.files("killed/new"))
        .filteredOn(file -> file.toString().contains("part-"))
        .hasSize(1);
  }

  private static boolean isSecondCommit(String request) {
    return request.startsWith("PUT")
        && request.contains("part-00001")
        && request.contains("comp=blocklist");
  }

  private static FaultProxy.Behaviour atSecondCommit(Callable<?> meanwhile) {
    return (request, store) -> {
      if (isSecondCommit(request)) {
        FutureTask<?> task = new FutureTask<>(meanwhile);
        task.run();
        Futures.getUnchecked(task);
      }
      return store.apply(request);
    };
  }

  private static Future<?> start(Callable<?> work) {
    FutureTask<?> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private void awaitStagedFile(String folder, Future<?> export) throws Exception {
    File place = lakes.gateway.lake().resolve(folder).toFile();
    while (Stream.ofNullable(place.list())
        .flatMap(Stream::of)
        .noneMatch(name -> name.contains("part-00001"))) {
      assertThat(export).isNotDone();
      Thread.sleep(10);
    }
  }
}
