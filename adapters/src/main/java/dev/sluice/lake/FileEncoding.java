package dev.sluice.lake;

import dev.sluice.format.text.TextFormat;

/** How a table's files hold their rows. */
public sealed interface FileEncoding {
  record Parquet() implements FileEncoding {}

  record Text(TextFormat format) implements FileEncoding {}
}
