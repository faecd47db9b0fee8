package dev.sluice.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The values of {@code --format}. */
enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  RowWriter open(List<OutputColumn> columns, Writer out) throws IOException {
    return switch (this) {
      case TABLE -> new TableWriter(columns, out);
      case CSV -> new CsvWriter(columns, out);
      case JSON -> new JsonWriter(columns, out);
    };
  }
}
