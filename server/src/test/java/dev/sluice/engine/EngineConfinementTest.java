package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Even SQL that our printer would never write cannot leave the engine's folders. */
class EngineConfinementTest {
  @TempDir Path folder;

  @Test
  void readsOnlyItsFoldersAndKeepsItsSettings() throws Exception {
    Path allowed = Files.createDirectory(folder.resolve("lake"));
    Path sibling = Files.createDirectory(folder.resolve("lake2"));
    Files.writeString(allowed.resolve("a.csv"), "1\n");
    Files.writeString(sibling.resolve("b.csv"), "2\n");
    Engine.Settings settings =
        new Engine.Settings(
            folder.resolve("db"), folder.resolve("spill"), List.of(allowed), 1L << 28, 0, 0);

    try (Engine engine = Engine.open(settings);
        EngineConnection connection = engine.connect();
        Statement statement = connection.jdbc().createStatement()) {
      assertThat(statement.execute("FROM read_csv('" + allowed.resolve("a.csv") + "')")).isTrue();
    }
    for (String sql :
        List.of(
            "FROM read_csv('" + sibling.resolve("b.csv") + "')",
            "SET enable_external_access = true",
            "SET memory_limit = '9GB'")) {
      try (Engine engine = Engine.open(settings);
          EngineConnection connection = engine.connect();
          Statement statement = connection.jdbc().createStatement()) {
        assertThatThrownBy(() -> statement.execute(sql), sql)
            .hasMessageFindingMatch("Permission Error|locked");
      }
    }
  }
}
