package dev.sluice.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one result as its rows arrive, in bounded memory. */
interface RowWriter {
  void write(List<@Nullable String> row) throws IOException;

  /** Not called for a result that failed, so that it does not look complete. */
  void finish() throws IOException;
}
