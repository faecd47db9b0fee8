package dev.sluice.cli;

import dev.sluice.driver.ProgressListener;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Locale;

/** One line on a terminal, redrawn while a slow statement runs and erased before other output. */
final class ProgressLine implements ProgressListener {
  private static final String ERASE = "\r\033[K";

  private final boolean enabled;
  private final Writer out;
  private final PrintWriter err;
  private long startNanos;
  private boolean shown;

  ProgressLine(boolean enabled, Writer out, PrintWriter err) {
    this.enabled = enabled;
    this.out = out;
    this.err = err;
  }

  void restart() {
    startNanos = System.nanoTime();
  }

  @Override
  public void onProgress(double percent, long bytesFetched) {
    if (!enabled) {
      return;
    }
    try {
      // Half a row may be on the same terminal, and erasing its line would lose it.
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    err.printf(Locale.ROOT, "%sRunning for %.1f s", ERASE, (System.nanoTime() - startNanos) / 1e9);
    if (percent >= 0) {
      err.printf(Locale.ROOT, ", %.0f%%", percent);
    }
    if (bytesFetched > 0) {
      err.printf(Locale.ROOT, ", %.1f MB fetched", bytesFetched / (double) (1 << 20));
    }
    err.flush();
    shown = true;
  }

  void clear() {
    if (shown) {
      err.print(ERASE);
      err.flush();
      shown = false;
    }
  }
}
