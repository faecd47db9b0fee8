package dev.sluice.sqltests.cluster;

import dev.sluice.testing.Trino;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Gives each test a new gateway, whose cluster is the shared one. */
@Tag("system")
abstract class WithCluster {
  Trino trino;
  ClusterGateway lake;

  @BeforeEach
  void start() throws Exception {
    trino = Trino.shared();
    lake = new ClusterGateway(trino.location(Trino.LAKE));
  }

  @AfterEach
  void stop() throws IOException {
    if (lake != null) {
      lake.close();
    }
  }
}
