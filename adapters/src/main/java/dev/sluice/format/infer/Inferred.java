package dev.sluice.format.infer;

import dev.sluice.format.text.TextFormat;
import dev.sluice.type.Column;
import java.util.List;

/**
 * What a sample showed.
 *
 * @param format the one that was asked with, and the options that were detected
 * @param remarks what was assumed or left undecided, for the user to check
 */
public record Inferred(TextFormat format, List<Column> columns, List<String> remarks) {
  public Inferred {
    columns = List.copyOf(columns);
    remarks = List.copyOf(remarks);
  }
}
