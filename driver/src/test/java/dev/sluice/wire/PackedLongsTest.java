package dev.sluice.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PackedLongsTest {
  private static byte[] pack(long... values) {
    WireOutput out = new WireOutput();
    PackedLongs.write(out, values, values.length);
    return Arrays.copyOf(out.toBuffer().array(), out.size());
  }

  @Test
  void keepsTheNumbersAroundEveryPowerOfTwo() {
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long value : new long[] {1L << bit, (1L << bit) - 1, -(1L << bit), ~(1L << bit)}) {
        assertThat(new PackedLongs(new WireInput(pack(0, value)), 2).get(1)).isEqualTo(value);
      }
    }
  }

  @Test
  void usesTheNarrowestWidth() {
    assertThat(pack(0, 0)).hasSize(1);
    assertThat(pack(-128, 127)).hasSize(1 + 2);
    assertThat(pack(0, 128)).hasSize(1 + 4);
    assertThat(pack(0, 32_768)).hasSize(1 + 8);
  }

  @Test
  void refusesARunThatIsCutShort() {
    assertThatThrownBy(() -> new PackedLongs(new WireInput(pack(1, 2)), 3))
        .hasMessageContaining("shorter");
  }
}
