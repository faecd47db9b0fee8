package dev.sluice.conformance.tpch;

import dev.sluice.testing.MariaDb;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class TpchFederatedTest {
  private final Deque<AutoCloseable> servers = new ArrayDeque<>();

  @AfterEach
  void stopServers() throws Exception {
    for (AutoCloseable server : servers) {
      server.close();
    }
  }

  @TestFactory
  List<DynamicTest> withLineitemInTheLake() throws Exception {
    return split(Set.of("orders", "customer", "nation"), Set.of("part", "partsupp", "supplier"));
  }

  @TestFactory
  List<DynamicTest> withLineitemInPostgres() throws Exception {
    return split(Set.of("lineitem", "part", "supplier"), Set.of("orders", "customer", "region"));
  }

  /** The other tables stay in Parquet. */
  private List<DynamicTest> split(Set<String> inPostgres, Set<String> inMariaDb) throws Exception {
    Postgres postgres = Postgres.start();
    servers.push(postgres);
    MariaDb mariaDb = MariaDb.start();
    servers.push(mariaDb);
    TpchFiles files = TpchAnswers.files();
    TestGateway gateway =
        TestGateway.start(settings -> settings.withAllowedDirectories(List.of(files.folder())));
    servers.push(gateway);
    try (Connection connection = gateway.connect()) {
      Placement lake = ParquetPlacement.local(connection, files);
      Placement first = DatabasePlacement.declare(connection, "postgres", postgres, files);
      Placement second = DatabasePlacement.declare(connection, "mariadb", mariaDb, files);
      Placement.placeAll(
          connection,
          table -> {
            String name = table.getTableName();
            return inPostgres.contains(name) ? first : inMariaDb.contains(name) ? second : lake;
          });
    }
    return TpchAnswers.tests(gateway);
  }
}
