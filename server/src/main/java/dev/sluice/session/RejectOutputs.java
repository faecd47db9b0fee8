package dev.sluice.session;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.export.RejectFiles;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.RejectFolder;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.WritableStore;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the rows that a plan's tables reject, for those that name a folder for them. */
final class RejectOutputs {
  private static final Logger LOG = LoggerFactory.getLogger(RejectOutputs.class);
  private static final String WARNING_STATE = "01000";

  private final Services services;
  private final StatementRun run;
  private final Map<RejectFolder, RejectFiles> waiting = new LinkedHashMap<>();
  private boolean closed;
  private boolean published;

  RejectOutputs(Services services, StatementRun run) {
    this.services = services;
    this.run = run;
  }

  /** What the table's scans report to. */
  ScanContext contextFor(FileTable table) {
    return new Recording(table.rejectFolder());
  }

  /** Writes the files. A statement whose rejected rows cannot be kept does not succeed. */
  synchronized void publish() {
    for (RejectFolder folder : List.copyOf(waiting.keySet())) {
      try (RejectFiles files = requireNonNull(waiting.remove(folder))) {
        WritableStore store = services.lake().open(folder.root(), folder.credential(), run);
        String key = files.publish(store, run.record().id(), run.record().submitted());
        published = true;
        run.warn(new Warning(WARNING_STATE, "The rejected rows are in " + store.describe(key)));
      } catch (IOException e) {
        throw noSpace(e);
      } catch (SluiceException e) {
        throw new SluiceException(e.code(), "The rejected rows were not kept. " + e.problem(), e);
      }
    }
  }

  synchronized boolean hasPublished() {
    return published;
  }

  /** Writes the files of a statement that failed or was left early, as far as that works. */
  synchronized void close() {
    closed = true;
    while (!waiting.isEmpty()) {
      try {
        publish();
      } catch (SluiceException e) {
        LOG.warn("Request {}: {}", run.record().id(), e.problem());
        run.warn(new Warning(WARNING_STATE, e.problem()));
      }
    }
  }

  private synchronized void add(RejectFolder folder, RejectedRow row) {
    if (closed) {
      return;
    }
    try {
      RejectFiles files = waiting.get(folder);
      if (files == null) {
        files = new RejectFiles(folder, services.transactions().spillFolder());
        waiting.put(folder, files);
      }
      files.add(row);
    } catch (IOException e) {
      throw noSpace(e);
    }
  }

  private static SluiceException noSpace(IOException cause) {
    return new SluiceException(
        ErrorCode.OUT_OF_RESOURCES,
        "Cannot hold the rejected rows in the data folder's spill space. Free some disk.",
        cause);
  }

  private final class Recording implements ScanContext {
    private final @Nullable RejectFolder folder;

    Recording(@Nullable RejectFolder folder) {
      this.folder = folder;
    }

    @Override
    public void reject(RejectedRow row) {
      run.reject(Concealment.of(row, run.record()));
      if (folder != null) {
        add(folder, row);
      }
    }

    @Override
    public void checkCancelled() {
      run.checkCancelled();
    }

    @Override
    public void onCancel(Runnable action) {
      run.onCancel(action);
    }

    @Override
    public void addBytesFetched(long bytes) {
      run.addBytesFetched(bytes);
    }

    @Override
    public void addSourceRows(long rows) {
      run.addSourceRows(rows);
    }

    @Override
    public void warn(Warning warning) {
      run.warn(Concealment.of(warning, run.record()));
    }
  }
}
