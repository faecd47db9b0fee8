package dev.sluice.format.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A scan of text or JSON files, whose readers convert a block at a time. */
public final class TextScan implements Scan {
  private static final int BYTES_WORTH_A_THREAD = 1 << 20;

  private final TextTable table;
  private final FileSpan span;
  private final IntPredicate isNeeded;
  private final FileOpener opener;
  private final RejectLedger ledger;
  private final ScanContext context;

  /**
   * A scan for one mention of a table.
   *
   * @param isNeeded whether overlong text in a column is an error. The engine may ask for more
   *     columns than that: it takes the first one just to count rows.
   */
  public TextScan(
      TextTable table,
      FileSpan span,
      IntPredicate isNeeded,
      FileOpener opener,
      RejectLedger ledger,
      ScanContext context) {
    this.span = span;
    this.isNeeded = isNeeded;
    this.table = table;
    this.opener = opener;
    this.ledger = ledger;
    this.context = context;
  }

  @Override
  public List<DataType> columnTypes() {
    return table.columns().stream().map(Column::type).toList();
  }

  @Override
  public long estimatedRows() {
    return table.within(span).estimatedRows();
  }

  @Override
  public int parallelism() {
    TextTable own = table.within(span);
    return Ints.saturatedCast(
        Math.max(1, own.files().size() + own.estimatedBytes() / BYTES_WORTH_A_THREAD));
  }

  @Override
  public Pass start(List<Integer> columns) {
    SharedFiles files = new SharedFiles(table, span, opener, ledger);
    List<Integer> selected = List.copyOf(columns);
    return () -> new BlockReader(files, selected);
  }

  private final class BlockReader implements RowReader {
    private final SharedFiles files;
    private final Targets targets;
    private final Supplier<WideBatch> wide;
    private SharedFiles.@Nullable Work work;
    private @Nullable RowParser parser;
    private int rowsRead;
    private boolean hasRow;
    private boolean closed;

    BlockReader(SharedFiles files, List<Integer> selected) {
      this.files = files;
      IntPredicate isUsed = isNeeded.and(Set.copyOf(selected)::contains);
      targets = new Targets(selected, isUsed);
      wide = Suppliers.memoize(() -> new WideBatch(table.columns(), selected, isUsed));
      files.join();
    }

    @Override
    public boolean read(RowBatch batch) {
      while (!batch.isFull()) {
        context.checkCancelled();
        if (!hasRow && !startBlock()) {
          break;
        }
        convert(requireNonNull(work), requireNonNull(parser), batch);
      }
      return batch.size() > 0;
    }

    private boolean startBlock() {
      SharedFiles.Work previous = work;
      work = files.next(previous);
      if (work == null) {
        return false;
      }
      if (parser == null || previous == null || previous.part().file() != work.part().file()) {
        parser = work.parsers().apply(work.recorder() == null ? targets : wide.get().targets());
      }
      parser.start(work.block(), work.part().block() == 0);
      rowsRead = 0;
      hasRow = parser.next();
      return true;
    }

    /** Tries as many rows as the batch has room for. A block's size bounds their text. */
    private void convert(SharedFiles.Work block, RowParser rows, RowBatch batch) {
      FileRecorder recorder = block.recorder();
      RowBatch target = recorder == null ? batch : wide.get().around(batch);
      BitSet rejected = new BitSet();
      List<RejectedRow> rejects = new ArrayList<>();
      String firstRejection = null;
      int room = RowBatch.CAPACITY - batch.size();
      int tried = 0;
      for (; hasRow && tried < room; tried++) {
        Fault fault = rows.add(target);
        if (fault != null) {
          rejected.set(tried);
          rejects.add(describe(fault, rows, block.part().file()));
          firstRejection = firstRejection == null ? explain(fault, rows) : firstRejection;
        }
        hasRow = rows.next();
      }
      boolean endsFile = block.block().ending() == Block.Ending.FILE;
      Stretch stretch =
          new Stretch(
              block.part(),
              rowsRead,
              tried,
              rejected,
              firstRejection,
              rows.unseenColumns(),
              !hasRow,
              endsFile);
      ledger.add(stretch, rejects);
      if (recorder != null) {
        recorder.add(stretch, rejects, wide.get().rowsFrom(batch.size(), target));
        batch.addRows(target.size() - batch.size());
      }
      rowsRead += tried;
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        files.leave();
      }
    }
  }

  private RejectedRow describe(Fault fault, RowParser rows, int file) {
    FieldReader reader = fault.reader();
    return new RejectedRow(
        table.name(),
        table.files().get(file).name(),
        rows.row().line(),
        reader == null ? null : reader.column().name(),
        reader == null ? null : rows.fields().text(reader.field()),
        fault.reason(),
        rows.row().rowText());
  }

  private static String explain(Fault fault, RowParser rows) {
    FieldReader reader = fault.reader();
    return "%s%s: %s%s"
        .formatted(
            rows.row().place(),
            reader == null ? "" : ", column " + reader.column().name(),
            fault.reason(),
            rows.likelyCause(fault).map(cause -> " " + cause).orElse(""));
  }
}
