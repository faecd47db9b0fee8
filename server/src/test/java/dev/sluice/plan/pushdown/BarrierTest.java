package dev.sluice.plan.pushdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.database.Product;
import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineConnection;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only a predicate that cannot fail may run on rows that a barrier hides. */
class BarrierTest {
  private final FakeSource source = new FakeSource(Product.POSTGRESQL);

  @TempDir Path folder;

  @Test
  void aSourceIsSentOnlyWhatCannotFail() {
    RelNode plan =
        behindBarrier(
            "SELECT COUNT(*) FROM (SELECT * FROM t WHERE flag) v WHERE n < 9 AND 10 / n > 1");

    assertThat(source.explain(plan))
        .containsSubsequence(
            "Aggregate COUNT()",
            "Filter ((10 / n) > 1)",
            "Barrier",
            "SQL: SELECT t1.[n] FROM [t] t1 WHERE (t1.[flag] = 1) AND (t1.[n] < 9)");
  }

  @Test
  void theEngineDoesNotShowAHiddenValueInAnError() {
    RelNode plan =
        behindBarrier(
            """
            WITH data AS (SELECT * FROM (VALUES (1, '1'), (2, 'secret')) d(owner, text))
            SELECT text FROM (SELECT * FROM data WHERE owner IN (SELECT 1 UNION SELECT 3)) v WHERE CAST(text AS int) = 1
            """);
    RowBatch batch = new RowBatch(List.of(DataType.varchar(9)));

    try (Engine engine =
            Engine.open(
                new Engine.Settings(
                    folder.resolve("db"), folder.resolve("spill"), List.of(), 1L << 28, 0, 0));
        EngineConnection connection = engine.connect()) {
      try (RowReader rows = connection.query(plan)) {
        assertThat(rows.read(batch)).isTrue();
        assertThat(batch.size()).isEqualTo(1);
      }
      RelNode unguarded =
          Plans.rewrite(plan, node -> node instanceof Barrier barrier ? barrier.getInput() : node);
      assertThatThrownBy(
              () -> connection.query(unguarded).read(new RowBatch(List.of(DataType.varchar(9)))))
          .hasMessageContaining("secret");
    }
  }

  /** Treats the innermost filter as a row policy. */
  private RelNode behindBarrier(String sql) {
    AtomicBoolean placed = new AtomicBoolean();
    return Plans.rewrite(
        source.bind(sql),
        node -> node instanceof Filter && !placed.getAndSet(true) ? new Barrier(node) : node);
  }
}
