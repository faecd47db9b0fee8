package dev.sluice.lake;

import dev.sluice.format.json.JsonFormat;
import dev.sluice.format.text.TextFormat;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How a table's files hold their rows. */
public sealed interface FileEncoding {
  record Parquet() implements FileEncoding {}

  record Text(TextFormat format) implements FileEncoding {}

  /** JSON Lines, or an array of rows. */
  record Json(JsonFormat format) implements FileEncoding {}

  /** A Delta table: at a version, or as it was at a time, or with neither as it is now. */
  record Delta(@Nullable Long version, @Nullable Instant time) implements FileEncoding {
    public static final Delta LATEST = new Delta(null, null);
  }
}
