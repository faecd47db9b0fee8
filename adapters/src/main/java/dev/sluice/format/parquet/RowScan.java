package dev.sluice.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.io.Closeables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads local files of one schema a row at a time through parquet-java, where the engine cannot.
 * After the stored columns come the file's index and the row's position in it.
 */
public final class RowScan implements Scan {
  private final List<Source> files;
  private final List<StoredColumn> stored;
  private final List<Integer> positions;
  private final ScanContext context;

  /** A local file or slice, and the footer of the file that it stands for. */
  public record Source(Path path, Footer footer) {}

  public RowScan(List<Source> files, List<StoredColumn> stored, ScanContext context) {
    this.files = files;
    this.stored = stored;
    this.positions = stored.stream().map(StoredColumn::position).distinct().sorted().toList();
    this.context = context;
  }

  @Override
  public List<DataType> columnTypes() {
    return Stream.concat(
            stored.stream().map(StoredColumn::type), Stream.of(DataType.BIGINT, DataType.BIGINT))
        .toList();
  }

  @Override
  public long estimatedRows() {
    return files.stream().mapToLong(file -> file.footer().rows()).sum();
  }

  @Override
  public int parallelism() {
    return files.size();
  }

  @Override
  public Pass start(List<Integer> columns) {
    AtomicInteger nextFile = new AtomicInteger();
    return () -> new Reader(columns, nextFile);
  }

  private final class Reader implements RowReader {
    private final List<Integer> columns;
    private final AtomicInteger nextFile;
    private final JsonText json = new JsonText();
    private @Nullable ParquetFileReader reader;
    private @Nullable RecordReader<Group> rows;
    private int file;
    private long position;
    private long leftInGroup;

    Reader(List<Integer> columns, AtomicInteger nextFile) {
      this.columns = columns;
      this.nextFile = nextFile;
    }

    @Override
    public boolean read(RowBatch batch) {
      context.checkCancelled();
      try {
        while (!batch.isFull() && (leftInGroup > 0 || nextGroup())) {
          Group row = requireNonNull(rows).read();
          for (int i = 0; i < columns.size(); i++) {
            batch.column(i).set(batch.size(), value(row, columns.get(i)));
          }
          batch.addRows(1);
          leftInGroup--;
          position++;
        }
        return batch.size() > 0;
      } catch (IOException | RuntimeException | NoClassDefFoundError e) {
        // A codec whose library is absent shows as a missing class.
        throw new SluiceException(
            ErrorCode.BAD_FILE,
            "%s cannot be read: %s. Write it again, with Snappy or Zstd."
                .formatted(files.get(file).footer().file(), Throwables.getRootCause(e)));
      }
    }

    private boolean nextGroup() throws IOException {
      while (reader != null || nextFile()) {
        PageReadStore pages = requireNonNull(reader).readNextRowGroup();
        if (pages != null) {
          MessageType whole = reader.getFileMetaData().getSchema();
          MessageType wanted = wanted(whole);
          rows =
              new ColumnIOFactory(reader.getFileMetaData().getCreatedBy())
                  .getColumnIO(wanted, whole)
                  .getRecordReader(pages, new GroupRecordConverter(wanted));
          leftInGroup = pages.getRowCount();
          return true;
        }
        close();
      }
      return false;
    }

    private boolean nextFile() throws IOException {
      int next = nextFile.getAndIncrement();
      if (next >= files.size()) {
        return false;
      }
      file = next;
      position = 0;
      reader =
          ParquetFileReader.open(
              new ChannelFile(files.get(file).path()),
              ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
      reader.setRequestedSchema(wanted(reader.getFileMetaData().getSchema()));
      return true;
    }

    private MessageType wanted(MessageType whole) {
      return new MessageType(whole.getName(), positions.stream().map(whole::getType).toList());
    }

    private @Nullable Object value(Group row, int index) throws IOException {
      if (index >= stored.size()) {
        return Long.valueOf(index == stored.size() ? file : position);
      }
      StoredColumn column = stored.get(index);
      Group group = row;
      int field = Collections.binarySearch(positions, column.position());
      for (int inner : column.fields()) {
        if (group.getFieldRepetitionCount(field) == 0) {
          return null;
        }
        group = group.getGroup(field, 0);
        field = inner;
      }
      if (group.getFieldRepetitionCount(field) == 0 && !column.column().isRepeated()) {
        return null;
      }
      return column.column().isNested()
          ? json.of(group, field, column.column(), column.renaming())
          : RowValues.get(group, field, 0, column.column().element(), column.type());
    }

    @Override
    public void close() {
      try {
        Closeables.close(reader, true);
      } catch (IOException swallowed) {
        throw new AssertionError(swallowed);
      }
      reader = null;
    }
  }
}
