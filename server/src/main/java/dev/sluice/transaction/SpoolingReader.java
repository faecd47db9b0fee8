package dev.sluice.transaction;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that streams from the engine until it must give way, and then from a file. */
final class SpoolingReader implements RowReader {
  private final List<DataType> types;
  private final Path folder;
  private final Runnable onFailure;
  private RowReader source;
  private boolean live = true;
  private @Nullable RuntimeException failure;

  SpoolingReader(RowReader source, List<DataType> types, Path folder, Runnable onFailure) {
    this.source = source;
    this.types = types;
    this.folder = folder;
    this.onFailure = onFailure;
  }

  /** Reads the rest into a file. A failure is kept for the next read. */
  synchronized void spool() {
    if (!live) {
      return;
    }
    live = false;
    try (RowReader engine = source) {
      source = BatchFile.write(engine, types, folder);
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
