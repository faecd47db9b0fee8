package dev.sluice.scan;

import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that streams from its source until it must give way, and then from a file. */
public final class SpoolingReader implements RowReader {
  private final List<DataType> types;
  private final Path folder;
  private final Runnable onFailure;
  private RowReader source;
  private boolean live = true;
  private @Nullable RuntimeException failure;

  public SpoolingReader(RowReader source, List<DataType> types, Path folder, Runnable onFailure) {
    this.source = source;
    this.types = types;
    this.folder = folder;
    this.onFailure = onFailure;
  }

  /** Reads the rest into a file. A failure is kept for the next read. */
  public synchronized void spool() {
    if (!live) {
      return;
    }
    live = false;
    try (RowReader rest = source) {
      source = BatchFile.write(rest, types, folder);
    } catch (RuntimeException e) {
      failure = e;
      onFailure.run();
    }
  }

  @Override
  public synchronized boolean read(RowBatch batch) {
    if (failure != null) {
      throw failure;
    }
    try {
      return source.read(batch);
    } catch (RuntimeException e) {
      if (live) {
        onFailure.run();
      }
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    live = false;
    source.close();
  }
}
