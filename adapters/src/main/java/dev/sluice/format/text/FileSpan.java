package dev.sluice.format.text;

import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The files of a table that a scan reads: by number, from {@code first} to before {@code end}.
 *
 * @param recorders asked as a pass opens a file
 */
public record FileSpan(int first, int end, IntFunction<Optional<FileRecorder>> recorders) {
  public static FileSpan all(TextTable table) {
    return new FileSpan(0, table.files().size(), file -> Optional.empty());
  }
}
