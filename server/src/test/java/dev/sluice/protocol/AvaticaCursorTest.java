package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.security.Claim;
import dev.sluice.session.Execution;
import dev.sluice.session.Request;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.avatica.Meta;
import org.junit.jupiter.api.Test;

class AvaticaCursorTest {
  private final FakeSessions sessions = new FakeSessions();

  private AvaticaCursor start(String sql) {
    Execution execution =
        sessions.open(new Claim("here", "ann", "secret"), null).execute(Request.of(sql));
    return new AvaticaCursor(execution, work -> new Thread(work).start());
  }

  private static Meta.Frame fetchRows(AvaticaCursor cursor, long offset) {
    return Stream.generate(() -> cursor.fetch(offset, 10))
        .filter(frame -> frame.rows.iterator().hasNext())
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aRepeatedFetchGivesTheSameFrame() {
    try (AvaticaCursor cursor = start("numbers 25")) {
      assertThat(fetchRows(cursor, 0)).isSameAs(fetchRows(cursor, 0));
      assertThat(fetchRows(cursor, 10).rows).first().isEqualTo(List.of(10L, "number 10"));
      assertThatThrownBy(() -> cursor.fetch(0, 10)).hasMessageContaining("in order");
    }
  }

  @Test
  void aSlowReadGivesAnEmptyFrameAndLosesNothing() {
    try (AvaticaCursor cursor = start("numbers 3 block")) {
      Meta.Frame empty = cursor.fetch(0, 10);
      assertThat(empty.rows).isEmpty();
      assertThat(empty.done).isFalse();
      sessions.unblock();
      assertThat(fetchRows(cursor, 0).rows).hasSize(3);
    }
  }
}
