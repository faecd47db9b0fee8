package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.expr.Literals;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedRowsTest {
  @TempDir Path folder;

  /** A checkpoint closes the gaps that deleted rows leave, and so gives rows other ids. */
  @Test
  void rowIdsHoldUntilTheChangeIsApplied() throws SQLException {
    LocalTable table =
        new LocalTable(
            new Header(7, 1, "t", Instant.EPOCH, Instant.EPOCH),
            List.of(new Column("n", DataType.INT, true)),
            Map.of());
    try (Engine engine =
            Engine.open(
                new Engine.Settings(folder.resolve("test.db"), folder, List.of(), 1L << 28, 0, 0));
        EngineConnection writer = engine.connect();
        EngineConnection other = engine.connect()) {
      other.createTable(table);
      other.execute("INSERT INTO data.t7 SELECT range FROM range(400000)");
      other.execute("DELETE FROM data.t7 WHERE f0 < 200000");
      long rowId =
          Long.parseLong(other.text("SELECT rowid FROM data.t7 WHERE f0 = 250000").orElseThrow());
      RelNode rows =
          new ValueRows(
              Plans.newCluster(),
              List.of(
                  List.of(
                      Literals.of(0),
                      Literals.of(rowId),
                      Literals.of(Modification.Effect.DELETE.code()))));

      writer.begin();
      StagedRows staged =
          new StagedRows(
              writer,
              new TableChange(
                  table,
                  rows,
                  Set.of(Modification.Effect.DELETE),
                  List.of(),
                  false,
                  false,
                  List.of()));
      try {
        other.execute("CHECKPOINT");
      } catch (SluiceException refused) {
        assertThat(refused).hasMessageContaining("transaction");
      }
      assertThat(staged.apply()).isOne();
      writer.commit();

      assertThat(other.text("SELECT count(*) FROM data.t7 WHERE f0 = 250000")).contains("0");
    }
  }
}
