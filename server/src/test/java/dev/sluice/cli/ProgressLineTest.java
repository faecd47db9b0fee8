package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  @Test
  void isDrawnAndErasedOnATerminal() {
    assertThat(draw(true))
        .matches("\r\033\\[KRunning for \\d+\\.\\d s, 42%, 1\\.5 MB fetched\r\033\\[K");
  }

  @Test
  void staysOutOfLogs() {
    assertThat(draw(false)).isEmpty();
  }

  private static String draw(boolean terminal) {
    StringWriter err = new StringWriter();
    ProgressLine line = new ProgressLine(terminal, new StringWriter(), new PrintWriter(err));
    line.restart();
    line.onProgress(42.2, 3 << 19);
    line.clear();
    line.clear();
    return err.toString();
  }
}
