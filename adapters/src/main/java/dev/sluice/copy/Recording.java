package dev.sluice.copy;

import dev.sluice.copy.CopyWriter.Piece;
import dev.sluice.format.text.Doubt;
import dev.sluice.format.text.FileRecorder;
import dev.sluice.format.text.Stretch;
import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RejectedRow;
import dev.sluice.store.FileCache;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A copy in the making. Readers encode their own stretches, which are put back in the file's order
 * here. Whatever goes wrong only ends the recording: the statement does not need it.
 */
final class Recording implements FileRecorder, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Recording.class);

  /** Half the engine's own size: a top ten reads all columns of up to ten groups. */
  private static final int GROUP_ROWS = 61_440;

  private static final int GROUP_BYTES = 16 << 20;

  private final CopyStore store;
  private final CopyStore.Claim claim;
  private final List<DataType> types;
  private final Map<Long, List<Piece>> early = new HashMap<>();
  private final List<Piece> group = new ArrayList<>();
  private final Map<Doubt, Summary.Remark> doubts = new EnumMap<>(Doubt.class);
  private final BitSet overlong = new BitSet();
  private @Nullable Set<Integer> unseen;
  private FileCache.@Nullable Draft draft;
  private @Nullable CopyWriter writer;
  private boolean hasRejects;
  private long currentBlock;
  private long groupRows;
  private long groupBytes;
  private long heldBytes;
  private volatile boolean closed;

  Recording(CopyStore store, CopyStore.Claim claim, List<DataType> types) {
    this.store = store;
    this.claim = claim;
    this.types = types;
  }

  @Override
  public synchronized void raise(Doubt doubt, long line, String remark) {
    doubts.merge(
        doubt,
        new Summary.Remark(doubt, line, remark),
        (first, second) -> first.line() <= second.line() ? first : second);
  }

  @Override
  public void add(Stretch stretch, List<RejectedRow> rejects, Rows accepted) {
    if (closed) {
      return;
    }
    claim.owner().noteProgress();
    try {
      int rows = accepted.to() - accepted.from();
      List<Page> pages = new ArrayList<>();
      for (ColumnVector column : rows > 0 ? accepted.columns() : List.<ColumnVector>of()) {
        pages.add(Page.of(column, accepted.from(), accepted.to()));
      }
      byte[] entry = new JournalEntry(stretch, rejects).encode();
      take(
          new Piece(entry, rows, pages, stretch.endsBlock(), stretch.endsFile()),
          stretch,
          accepted.overlong());
    } catch (IOException e) {
      LOG.warn("Could not make a columnar copy: {}", e.toString());
      close();
    }
  }

  private synchronized void take(Piece piece, Stretch stretch, BitSet tooLong) throws IOException {
    if (closed || !store.reserveMemory(piece.size())) {
      close();
      return;
    }
    heldBytes += piece.size();
    overlong.or(tooLong);
    hasRejects |= !stretch.rejected().isEmpty();
    unseen = unseen == null ? new HashSet<>(stretch.unseenColumns().keySet()) : unseen;
    unseen.retainAll(stretch.unseenColumns().keySet());
    early.computeIfAbsent(stretch.part().block(), block -> new ArrayList<>()).add(piece);
    for (List<Piece> due = early.remove(currentBlock);
        due != null;
        due = early.remove(currentBlock)) {
      for (Piece next : due) {
        append(next, !unseen.isEmpty());
      }
    }
  }

  private void append(Piece piece, boolean lacksColumns) throws IOException {
    if (closed) {
      return;
    }
    group.add(piece);
    groupRows += piece.rows();
    groupBytes += piece.size();
    currentBlock += piece.endsBlock() ? 1 : 0;
    boolean isLast = piece.endsBlock() && piece.endsFile();
    if (!isLast && groupRows < GROUP_ROWS && groupBytes < GROUP_BYTES) {
      return;
    }
    if (draft == null || writer == null) {
      draft = store.draft(claim);
      writer = new CopyWriter(draft.path(), types);
    }
    writer.addGroup(group);
    group.clear();
    store.releaseMemory(groupBytes);
    heldBytes -= groupBytes;
    groupRows = 0;
    groupBytes = 0;
    if (writer.size() > store.capacity()) {
      store.rememberSize(claim, writer.size());
      close();
    } else if (isLast) {
      writer.finish(
          new Summary(
              hasRejects, lacksColumns, overlong, List.copyOf(doubts.values()), writer.journals()));
      if (draft.keep()) {
        claim.owner().countMade();
      } else {
        store.rememberSize(claim, writer.size());
      }
      close();
    }
  }

  /** Drops what was recorded, unless it was the whole file. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    early.clear();
    group.clear();
    store.releaseMemory(heldBytes);
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (IOException e) {
      LOG.debug("Could not close an unfinished columnar copy", e);
    }
    if (draft != null) {
      draft.close();
    }
    store.release(claim);
  }
}
