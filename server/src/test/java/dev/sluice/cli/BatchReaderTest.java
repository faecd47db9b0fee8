package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchReaderTest {
  @Test
  void splitsAtGoLinesAndCountsLines() throws IOException {
    assertThat(batches("\uFEFFSELECT 1\r\n  go -- one\r\n-- empty\nGO\n\nSELECT 2"))
        .containsExactly(new Batch("SELECT 1\r\n", 1), new Batch("\nSELECT 2", 5));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'it''s\r\nGO\r\n'\n",
        "SELECT 1 AS [a]]\nGO\n]\n",
        "SELECT 1 AS \"a\nGO\n\"\n",
        "/* /* nested */\nGO\n*/ SELECT 1\n",
        "SELECT 1 -- it's not a string\n",
        "SELECT '--', '/*'\n",
        "SELECT 1\nGOAL\n"
      })
  void onlyAGoLineInCodeEndsABatch(String sql) throws IOException {
    assertThat(batches(sql + "GO\nSELECT 2"))
        .extracting(Batch::sql)
        .containsExactly(sql, "SELECT 2");
  }

  @Test
  void anUnclosedCommentIsSentSoThatItIsReported() throws IOException {
    assertThat(batches("/* open\nGO\nSELECT 1")).hasSize(1);
    assertThat(batches("/* closed */ -- and nothing else\n")).isEmpty();
  }

  @Test
  void onlyThePositionInTheSqlIsMoved() {
    assertThat(new Batch("", 10).locate("a.csv (line 3, column 1) is bad (line 2, column 7)"))
        .isEqualTo("a.csv (line 3, column 1) is bad (line 11, column 7)");
  }

  private static List<Batch> batches(String script) throws IOException {
    BatchReader reader = new BatchReader(new StringReader(script));
    List<Batch> batches = new ArrayList<>();
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      batches.add(batch);
    }
    return batches;
  }
}
