package dev.sluice.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sluice.format.json.JsonSplitter.Framing;
import dev.sluice.format.text.BlockCutter;
import dev.sluice.format.text.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.regex.Pattern;

/** A JSON file at its first row, and how its first characters say that rows are separated. */
record JsonInput(String file, Framing framing, BlockCutter blocks) {
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  /** A first line that leaves its object open, and a second that does not begin another. */
  private static final Pattern SPREAD_OBJECT =
      Pattern.compile("\\{[^\\r\\n]*+(?<!\\}[ \\t]{0,9})[\\r\\n]++[^{]");

  static JsonInput open(String file, InputStream text) throws IOException {
    PushbackInputStream input = new PushbackInputStream(text, TextInput.HEAD_BYTES);
    String head = TextInput.peek(input);
    String start = head.stripLeading();
    Framing framing = SPREAD_OBJECT.matcher(start).lookingAt() ? Framing.DOCUMENTS : Framing.LINES;
    if (start.startsWith("[")) {
      framing = Framing.ARRAY;
      input.skipNBytes(head.length());
      input.unread(head.replaceFirst("\\[", " ").getBytes(ISO_8859_1));
    }
    return new JsonInput(file, framing, new BlockCutter(input, new JsonSplitter(file, framing), 0));
  }

  JsonSplitter newSplitter() {
    return new JsonSplitter(file, framing);
  }

  /** A parser of the splitter's row, whose offsets count from the row's start. */
  static JsonParser parse(JsonSplitter row) throws IOException {
    return PARSERS.createParser(row.bytes(), row.rowStart(), row.rowEnd() - row.rowStart());
  }
}
