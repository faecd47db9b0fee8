package dev.sluice.cli;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Cuts a script into batches at its GO lines, reading no further than the batch asked for. */
final class BatchReader {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Reader script;
  private long linesRead;

  BatchReader(Reader script) {
    this.script = script;
  }

  /** The next batch that holds more than comments, or null at the end. */
  @Nullable Batch next() throws IOException {
    ScriptScanner scanner = new ScriptScanner();
    StringBuilder sql = new StringBuilder();
    long firstLine = linesRead + 1;
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      if (!scanner.isGo(line)) {
        scanner.scan(line);
        sql.append(line);
      } else if (scanner.hasContent()) {
        break;
      } else {
        sql.setLength(0);
        firstLine = linesRead + 1;
      }
    }
    return scanner.hasContent() ? new Batch(sql.toString(), firstLine) : null;
  }

  /** Keeps the line's ending, which may be part of a string. Empty at the end of the script. */
  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    try {
      for (int character = script.read(); character >= 0; character = script.read()) {
        line.append((char) character);
        if (character == '\n') {
          break;
        }
      }
    } catch (CharacterCodingException e) {
      throw new SluiceException(
          ErrorCode.BAD_FILE, "The script is not UTF-8 text. Save it as UTF-8.", e);
    }
    linesRead++;
    return line.substring(linesRead == 1 && line.indexOf(BYTE_ORDER_MARK) == 0 ? 1 : 0);
  }
}
