package dev.sluice.conformance.tpch;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class TpchParquetTest {
  private final Deque<AutoCloseable> servers = new ArrayDeque<>();

  @AfterEach
  void stopServers() throws Exception {
    for (AutoCloseable server : servers) {
      server.close();
    }
  }

  @TestFactory
  List<DynamicTest> fromALocalFolder() throws Exception {
    TpchFiles files = TpchAnswers.files();
    TestGateway gateway =
        TestGateway.start(settings -> settings.withAllowedDirectories(List.of(files.folder())));
    servers.push(gateway);
    try (Connection connection = gateway.connect()) {
      Placement lake = ParquetPlacement.local(connection, files);
      Placement.placeAll(connection, table -> lake);
    }
    return TpchAnswers.tests(gateway);
  }

  @TestFactory
  List<DynamicTest> fromAzurite() throws Exception {
    Azurite azurite = Azurite.start();
    servers.push(azurite);
    TestGateway gateway = TestGateway.start(azurite);
    servers.push(gateway);
    try (Connection connection = gateway.connect()) {
      Placement lake = ParquetPlacement.azure(connection, TpchAnswers.files(), azurite);
      Placement.placeAll(connection, table -> lake);
    }
    return TpchAnswers.tests(gateway);
  }
}
