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

  // Any string that goes to a procedure or into dynamic SQL may be a secret.
  private static final Pattern CALL =
      Pattern.compile("(?i)\\b(?:exec|execute|call|sp_executesql)\\b");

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
    boolean passesString = entry.contains("'") && CALL.matcher(entry).find();
    if (!passesString && !SECRET.matcher(entry).find()) {
      super.add(time, entry);
    }
  }
}
