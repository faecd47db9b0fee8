package dev.sluice.conformance.acceleration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.TestGateway;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccelerationModelTest {
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final int FIRST_RESTART = 100;
  private static final int STEPS_BETWEEN_RESTARTS = 400;

  @TempDir private Path scratch;

  @Test
  void aShortRun() throws Exception {
    run(200);
  }

  @Test
  @Tag("long")
  void aLongRun() throws Exception {
    run(Integer.getInteger("sluice.steps", 10_500));
  }

  private void run(int steps) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Azurite azurite = Azurite.start();
        TestGateway gateway = TestGateway.start(azurite)) {
      gateway.execute(
          """
          CREATE MASTER KEY;
          CREATE DATABASE SCOPED CREDENTIAL account WITH IDENTITY = 'key', SECRET = '%s';
          CREATE EXTERNAL DATA SOURCE blobs WITH (LOCATION = 'abs://lake@%s', CREDENTIAL = account);
          CREATE EXTERNAL DATA SOURCE disk WITH (LOCATION = '%s')
          """
              .formatted(azurite.key(), Azurite.HOST, gateway.lake().toUri()));
      Sessions sessions = new Sessions(gateway);
      Model model = new Model(sessions, new Dice(SEED), threads);
      try (sessions) {
        model.create(
            List.of(new Place.Disk(gateway.lake()), new Place.Blobs(azurite, "lake")), scratch);
        for (int step = 0; step < steps; step++) {
          take(step, model, sessions);
        }
      }
      System.out.printf(
          "%s steps with seed %s: %s, and %s incremental refreshes%n",
          steps, SEED, sessions.served(), model.incrementalRefreshes());
      assertThat(sessions.served()).doesNotContainValue(0L);
      assertThat(model.incrementalRefreshes()).as("incremental refreshes").isPositive();
    } finally {
      threads.shutdownNow();
    }
  }

  private static void take(int step, Model model, Sessions sessions) {
    try {
      if (step % STEPS_BETWEEN_RESTARTS == FIRST_RESTART) {
        sessions.restart();
      } else {
        model.step();
      }
    } catch (Exception | AssertionError e) {
      throw new AssertionError("Step %s with seed %s: %s".formatted(step, SEED, e), e);
    }
  }
}
