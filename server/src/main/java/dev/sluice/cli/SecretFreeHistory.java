package dev.sluice.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;
import org.slf4j.LoggerFactory;

/** The shell's history, in a file for its owner alone, without entries that may hold a secret. */
final class SecretFreeHistory extends DefaultHistory {
  // Matched anywhere, since a statement with a typing mistake holds its secret all the same.
  private static final Pattern SECRET = Pattern.compile("(?i)secret|password|pwd\\s*=|sig=");

  SecretFreeHistory(Path file) {
    if (Files.notExists(file)) {
      try {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      } catch (IOException e) {
        LoggerFactory.getLogger(SecretFreeHistory.class).warn("No history file: {}", e.toString());
      }
    }
  }

  @Override
  public void add(Instant time, String entry) {
    if (!SECRET.matcher(entry).find()) {
      super.add(time, entry);
    }
  }
}
