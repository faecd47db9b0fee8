package dev.sluice.database;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.DatabaseServer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What sources that are servers do alike. */
abstract class ServerContract extends SourceContract {
  private @Nullable DatabaseServer server;
  private @Nullable Sources sources;

  abstract DatabaseServer startServer();

  /** Counts the other sessions' running queries. */
  abstract String countRunning();

  abstract String sessionId();

  @BeforeAll
  void start(@TempDir Path folder) {
    sources = new Sources(folder);
    server = startServer();
  }

  @AfterAll
  void stop() {
    sources().close();
    if (server != null) {
      server.close();
    }
  }

  DatabaseServer server() {
    return Objects.requireNonNull(server);
  }

  @Override
  Sources sources() {
    return Objects.requireNonNull(sources);
  }

  @Override
  DatabaseSource source(String options) {
    return Sources.source(server(), "Database=test;" + options);
  }

  @Override
  void execute(String... statements) {
    server().execute(statements);
  }

  @Test
  void cancelReachesTheServer() throws InterruptedException {
    try (Sources.Held held = hold("")) {
      CompletableFuture<Void> query =
          CompletableFuture.runAsync(
              () -> assertFails(ErrorCode.CANCELLED, () -> held.rows(endless(), "bigint")));
      awaitRunning("1");
      held.context().cancel();
      query.join();
      awaitRunning("0");
    }
  }

  private void awaitRunning(String count) throws InterruptedException {
    while (!value("", countRunning()).equals(count)) {
      Thread.sleep(20);
    }
  }

  private String value(String options, String sql) {
    try (Sources.Held held = hold(options)) {
      return held.rows(sql, "bigint").get(0);
    }
  }

  @Test
  void keepsAConnectionUntilTheDefinitionChanges() {
    String first = value("Max Pool Size=1", sessionId());
    assertThat(value("Max Pool Size=1", sessionId())).isEqualTo(first);
    assertThat(value("Max Pool Size=2", sessionId())).isNotEqualTo(first);
  }

  @Test
  void aDeadSourceFailsByNameAndIsUsedAgain() {
    try (Sources.Held held = hold("")) {
      server().stop();
      assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> held.rows("SELECT 1", "int"), "'shop'");
    }
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> value("", "SELECT 1"), "'shop'");
    server().restart();
    assertThat(value("", "SELECT 7")).isEqualTo("7");
  }

  @Test
  void aWrongPasswordIsRefusedAndNotShown() {
    DatabaseSource wrong =
        new DatabaseSource(2, "shop", source("").location(), server().user(), "hush-hush");
    assertFails(ErrorCode.SOURCE_DENIED, () -> sources().hold(wrong, "any"), "'shop'")
        .hasMessageNotContaining("hush");
    assertThat(wrong.toString()).doesNotContain("hush");
  }

  @Test
  void askingForTlsNeverFallsBackToPlainText() {
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> hold("SSLMode=verify-full"), "'shop'")
        .message()
        .containsIgnoringCase("ssl");
  }

  @Test
  void rowCountsComeFromStatistics() {
    execute("CREATE TABLE counted AS " + numbers(500), analyze() + " counted");
    try (Sources.Held held = hold("")) {
      assertThat(held.lease().describe("counted").estimatedRows()).isBetween(400L, 600L);
    }
  }

  abstract String analyze();
}
