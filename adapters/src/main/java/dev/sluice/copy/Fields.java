package dev.sluice.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Values of any length in a copy's summary and journals. */
final class Fields {
  private Fields() {}

  static void write(DataOutputStream output, String text) throws IOException {
    write(output, text.getBytes(UTF_8));
  }

  static void write(DataOutputStream output, BitSet bits) throws IOException {
    write(output, bits.toByteArray());
  }

  private static void write(DataOutputStream output, byte[] bytes) throws IOException {
    output.writeInt(bytes.length);
    output.write(bytes);
  }

  static void writeNullable(DataOutputStream output, @Nullable String text) throws IOException {
    output.writeBoolean(text != null);
    if (text != null) {
      write(output, text);
    }
  }

  static String text(DataInputStream input) throws IOException {
    return new String(input.readNBytes(input.readInt()), UTF_8);
  }

  static @Nullable String nullableText(DataInputStream input) throws IOException {
    return input.readBoolean() ? text(input) : null;
  }

  static BitSet bits(DataInputStream input) throws IOException {
    return BitSet.valueOf(input.readNBytes(input.readInt()));
  }
}
