package dev.sluice.catalog;

import static dev.sluice.catalog.Samples.CLOCK;
import static dev.sluice.catalog.Samples.assertFails;
import static dev.sluice.catalog.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogStoreTest {
  @TempDir Path folder;
  private final AtomicInteger ids = new AtomicInteger();
  private Connection connection;
  private Catalog catalog;
  private Schema dbo;

  @BeforeEach
  void start() throws SQLException {
    connection = connect();
    catalog = CatalogStore.open(connection, CLOCK);
    ids.set(CatalogStore.highestId(connection));
    int database = catalog.findDatabase("sluice").orElseThrow().id();
    dbo = catalog.find(Schema.class, database, "dbo").orElseThrow();
  }

  @AfterEach
  void stop() throws SQLException {
    connection.close();
  }

  private void restart() throws SQLException {
    stop();
    start();
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("engine.db"));
  }

  private static void execute(Connection target, String sql) throws SQLException {
    try (Statement statement = target.createStatement()) {
      statement.execute(sql);
    }
  }

  private CatalogEdit edit() {
    return new CatalogEdit(catalog, ids::incrementAndGet, CLOCK);
  }

  private void commit(Consumer<CatalogEdit> changes) throws SQLException {
    CatalogEdit edit = edit();
    changes.accept(edit);
    execute(connection, "BEGIN");
    catalog = edit.rebase(catalog);
    CatalogStore.save(connection, edit);
    execute(connection, "COMMIT");
  }

  private Relation relation(String name) {
    return catalog.find(Relation.class, dbo.id(), name).orElseThrow();
  }

  @Test
  void committedChangesSurviveARestartAndOthersDoNot() throws SQLException {
    commit(edit -> List.of("kept", "dropped").forEach(name -> table(edit, dbo, name)));
    commit(
        edit -> {
          edit.remove(relation("dropped"));
          edit.put(new LocalTable(relation("kept").header(), Samples.COLUMNS, Map.of("HEAP", "")));
        });
    List<CatalogObject> committed = catalog.all(CatalogObject.class);
    CatalogEdit unfinished = edit();
    table(unfinished, dbo, "unfinished");
    execute(connection, "BEGIN");
    CatalogStore.save(connection, unfinished);

    restart();
    assertThat(catalog.all(CatalogObject.class))
        .isEqualTo(committed)
        .extracting(CatalogObject::name)
        .containsExactly("master", "dbo", "sluice", "dbo", "kept");
  }

  @Test
  void theIdOfADroppedObjectIsNotUsedAgain() throws SQLException {
    commit(edit -> List.of("a", "b").forEach(name -> table(edit, dbo, name)));
    int highest = relation("b").id();
    commit(edit -> List.of("a", "b").forEach(name -> edit.remove(relation(name))));
    restart();
    restart();
    assertThat(CatalogStore.highestId(connection)).isEqualTo(highest);
  }

  @Test
  void aTransactionWithAnOldSnapshotSavesUnrelatedChanges() throws SQLException {
    try (Connection slow = connect()) {
      execute(slow, "BEGIN");
      execute(slow, "SELECT count(*) FROM meta.objects");
      CatalogEdit edit = edit();
      table(edit, dbo, "slow");
      commit(other -> table(other, dbo, "quick"));
      CatalogStore.save(slow, edit);
      execute(slow, "COMMIT");
    }
    restart();
    assertThat(catalog.all(Relation.class))
        .extracting(Relation::name)
        .containsExactly("slow", "quick");
  }

  @ParameterizedTest
  @ValueSource(strings = {"created", "altered"})
  void aChangeThatAnOldSnapshotCannotSeeIsAConflict(String name) throws SQLException {
    commit(edit -> table(edit, dbo, "altered"));
    try (Connection slow = connect()) {
      execute(slow, "BEGIN");
      execute(slow, "SELECT count(*) FROM meta.objects");
      commit(
          edit -> {
            table(edit, dbo, "created");
            edit.put(
                new LocalTable(relation("altered").header(), Samples.COLUMNS, Map.of("HEAP", "")));
          });
      CatalogEdit edit = edit();
      edit.remove(relation(name));
      assertFails(ErrorCode.TRANSACTION_CONFLICT, () -> CatalogStore.save(slow, edit));
    }
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    execute(connection, "UPDATE meta.format SET version = 99");
    assertFails(ErrorCode.DATA_FOLDER, () -> CatalogStore.open(connection, CLOCK))
        .hasMessageContaining("format version 99");
  }
}
