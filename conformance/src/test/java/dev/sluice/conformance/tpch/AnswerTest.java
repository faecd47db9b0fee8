package dev.sluice.conformance.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AnswerTest {
  private static final Answer ANSWER =
      new Answer(List.of(Arrays.asList("13", new BigDecimal("2.50"), null)));

  @Test
  void numbersCompareByValueAndTextExactly() {
    assertThat(difference("0", "13", "2.5", "null")).isEmpty();
    assertThat(difference("0", "13.0", "2.5", "null")).isPresent();
    assertThat(difference("0", "13", "2.5001", "null")).isPresent();
    assertThat(difference("0.001", "13", "2.5001", "null")).isEmpty();
  }

  @Test
  void missingValuesColumnsAndRowsAreDifferences() {
    assertThat(difference("0", "13", "null", "null")).isPresent();
    assertThat(difference("0", "13", "2.5", "0")).isPresent();
    assertThat(difference("0", "13", "2.5")).isPresent();
    assertThat(ANSWER.difference(List.of(), column -> BigDecimal.ZERO)).isPresent();
  }

  private static Optional<String> difference(String tolerance, String... expected) {
    return ANSWER.difference(List.of(List.of(expected)), column -> new BigDecimal(tolerance));
  }
}
