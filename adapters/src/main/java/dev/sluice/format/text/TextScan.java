package dev.sluice.format.text;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A scan of text files. Each reader of a pass takes the next file that no other has. */
public final class TextScan implements Scan {
  private final TextTable table;
  private final RejectLedger ledger;
  private final ScanContext context;

  public TextScan(TextTable table, RejectLedger ledger, ScanContext context) {
    this.table = table;
    this.ledger = ledger;
    this.context = context;
  }

  @Override
  public List<DataType> columnTypes() {
    return table.columns().stream().map(Column::type).toList();
  }

  @Override
  public long estimatedRows() {
    return table.estimatedRows();
  }

  @Override
  public int parallelism() {
    return Math.max(1, table.files().size());
  }

  @Override
  public Pass start(List<Integer> columns) {
    AtomicInteger nextFile = new AtomicInteger();
    List<Integer> selected = List.copyOf(columns);
    return () -> new FilesReader(selected, nextFile);
  }

  private final class FilesReader implements RowReader {
    private final List<Integer> selected;
    private final AtomicInteger nextFile;
    private final Map<Integer, ColumnVector> scratch = new HashMap<>();
    private int fileIndex;
    private @Nullable FileCursor cursor;

    FilesReader(List<Integer> selected, AtomicInteger nextFile) {
      this.selected = selected;
      this.nextFile = nextFile;
    }

    @Override
    public boolean read(RowBatch batch) {
      try {
        while (!batch.isFull()) {
          context.checkCancelled();
          if (cursor == null) {
            fileIndex = nextFile.getAndIncrement();
            if (fileIndex >= table.files().size()) {
              break;
            }
            cursor = open(fileIndex);
          }
          Stretch stretch = cursor.read(batch);
          if (stretch.last()) {
            close();
          }
          ledger.add(fileIndex, stretch);
        }
        return batch.size() > 0;
      } catch (IOException e) {
        throw TextInput.failure(table.files().get(fileIndex).name(), e);
      }
    }

    private FileCursor open(int index) throws IOException {
      TextFile file = table.files().get(index);
      InputStream input = file.content().get();
      try {
        input = TextInput.decode(input, file.name(), table.format());
        return new FileCursor(
            table,
            file,
            input,
            partition -> new RowConverter(table, selected, partition, this::scratchFor),
            (doubt, remark) -> ledger.addDoubt(index, doubt, remark),
            context);
      } catch (IOException | RuntimeException e) {
        input.close();
        throw e;
      }
    }

    private ColumnVector scratchFor(int column) {
      return scratch.computeIfAbsent(
          column, index -> new ColumnVector(table.columns().get(index).type()));
    }

    @Override
    public void close() {
      FileCursor open = cursor;
      cursor = null;
      try {
        if (open != null) {
          open.close();
        }
      } catch (IOException e) {
        throw TextInput.failure(table.files().get(fileIndex).name(), e);
      }
    }
  }
}
