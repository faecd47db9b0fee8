package dev.sluice.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files of one pass, as its readers share them. A reader keeps to its file, then opens the
 * next; when none is left to open, it helps with those that others have open.
 */
final class SharedFiles {
  /** A block to convert. */
  record Work(
      Stretch.Part part,
      Block block,
      Function<Targets, RowParser> parsers,
      @Nullable FileRecorder recorder) {}

  private final TextTable table;
  private final FileSpan span;
  private final FileOpener opener;
  private final RejectLedger ledger;
  private final SortedMap<Integer, SharedFile> unfinished = new TreeMap<>();
  private int nextFile;
  private int readers;

  SharedFiles(TextTable table, FileSpan span, FileOpener opener, RejectLedger ledger) {
    this.span = span;
    nextFile = span.first();
    this.table = table;
    this.opener = opener;
    this.ledger = ledger;
  }

  synchronized void join() {
    readers++;
  }

  /** The last reader to leave closes what a query that stopped early left open. */
  void leave() {
    List<SharedFile> abandoned;
    synchronized (this) {
      abandoned = --readers == 0 ? List.copyOf(unfinished.values()) : List.of();
    }
    abandoned.forEach(SharedFile::close);
  }

  /** A reader's next work, or null. It must have finished the previous, whose array is reused. */
  @Nullable Work next(@Nullable Work previous) {
    byte[] spare = previous == null ? new byte[0] : previous.block().bytes();
    int ownFile = previous == null ? -1 : previous.part().file();
    for (SharedFile file = choose(ownFile); file != null; file = choose(ownFile)) {
      Work work = file.cut(spare);
      if (work != null) {
        return work;
      }
      forget(file.index);
    }
    return null;
  }

  private synchronized @Nullable SharedFile choose(int ownFile) {
    if (unfinished.containsKey(ownFile)) {
      return unfinished.get(ownFile);
    }
    if (nextFile < span.end()) {
      return unfinished.computeIfAbsent(nextFile++, SharedFile::new);
    }
    return unfinished.isEmpty() ? null : unfinished.get(unfinished.firstKey());
  }

  private synchronized void forget(int file) {
    unfinished.remove(file);
  }

  private final class SharedFile {
    private final int index;
    private final TextFile file;
    private final @Nullable FileRecorder recorder;
    private FileOpener.@Nullable OpenFile open;
    private @Nullable RuntimeException failure;
    private long blocks;
    private boolean closed;

    SharedFile(int index) {
      this.index = index;
      this.file = table.files().get(index);
      this.recorder = span.recorders().apply(index).orElse(null);
    }

    /** Once it has failed it fails for every reader, so that none vouches for the file's end. */
    synchronized @Nullable Work cut(byte[] spare) {
      try {
        if (failure == null) {
          return closed ? null : cutOpen(spare);
        }
      } catch (IOException e) {
        failure = TextInput.failure(file.name(), table.format(), e);
      } catch (RuntimeException e) {
        failure = e;
      }
      throw failure;
    }

    private Work cutOpen(byte[] spare) throws IOException {
      if (open == null) {
        open = open();
      }
      Work work =
          new Work(
              new Stretch.Part(index, blocks++),
              open.blocks().cut(spare),
              open.parsers(),
              recorder);
      if (work.block().ending() == Block.Ending.FILE) {
        close();
      }
      return work;
    }

    private FileOpener.OpenFile open() throws IOException {
      InputStream text = TextInput.open(file, table.format());
      try {
        return opener.open(file, text, this::raise);
      } catch (IOException | RuntimeException e) {
        text.close();
        throw e;
      }
    }

    private void raise(Doubt doubt, long line, String remark) {
      ledger.addDoubt(index, line, doubt, remark);
      if (recorder != null) {
        recorder.raise(doubt, line, remark);
      }
    }

    synchronized void close() {
      FileOpener.OpenFile closing = open;
      open = null;
      closed = true;
      try {
        if (closing != null) {
          closing.blocks().close();
        }
      } catch (IOException e) {
        throw TextInput.failure(file.name(), table.format(), e);
      }
    }
  }
}
