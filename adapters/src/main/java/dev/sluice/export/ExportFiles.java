package dev.sluice.export;

import com.google.common.io.CountingOutputStream;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.Compression;
import dev.sluice.lake.FileEncoding;
import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.store.Publication;
import dev.sluice.type.Column;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a query's rows into files, and stages each as soon as it is whole. Only one file is open, in
 * the scratch folder, so the rows of a partition must arrive together.
 */
public final class ExportFiles {
  private static final int MOST_FILES = 50_000;

  private record OpenFile(String folder, CountingOutputStream bytes, RowOutput rows) {}

  private final ExportTarget target;
  private final Compression parquetCompression;
  private final Path scratch;
  private final List<Column> columns;
  private final Map<Integer, Optional<Object>> fixedValues;
  private final PartitionFolders folders;
  private final Publication publication;
  private @Nullable OpenFile open;
  private int fileCount;

  /** A text format states its own compression. */
  public ExportFiles(
      ExportTarget target,
      Compression parquetCompression,
      Publication publication,
      Path scratchFolder) {
    this.target = target;
    this.parquetCompression = parquetCompression;
    this.publication = publication;
    scratch = scratchFolder.resolve("export-" + UUID.randomUUID());
    columns = target.table().columns();
    fixedValues = target.fixedValues();
    folders = new PartitionFolders(select(target.partition()));
  }

  /** Stages all the rows, and returns how many there were. */
  public long write(RowReader rows) {
    try (Closeable cleanUp = this::discardScratch) {
      long count = copy(rows);
      if (count == 0) {
        // With no folder to hold them, the partition columns too are in the file.
        open = begin("", columns);
      }
      finish();
      return count;
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.OUT_OF_RESOURCES,
          "Cannot write to the data folder's spill space. Free some disk, or lower FILE_SIZE_MB.",
          e);
    }
  }

  private long copy(RowReader rows) throws IOException {
    List<Integer> stored = storedColumns();
    RowBatch batch = new RowBatch(columns.stream().map(Column::type).toList());
    List<ColumnVector> keys = target.partition().stream().map(batch::column).toList();
    List<ColumnVector> fields = stored.stream().map(batch::column).toList();
    long count = 0;
    for (; rows.read(batch); batch.clear()) {
      checkFixedValues(batch);
      String folder = "";
      for (int row = 0; row < batch.size(); row++) {
        if (row == 0 || differsFromPrevious(keys, row)) {
          folder = folders.of(keys, row);
        }
        OpenFile file = open;
        if (file == null
            || !file.folder().equals(folder)
            || file.bytes().getCount() >= target.fileBytes()) {
          finish();
          file = begin(folder, select(stored));
          open = file;
        }
        file.rows().write(fields, row);
      }
      count += batch.size();
    }
    return count;
  }

  /** Readers take either none of a file's columns from its path, or all that the path has. */
  private List<Integer> storedColumns() {
    return IntStream.range(0, columns.size())
        .filter(
            column ->
                target.partition().isEmpty()
                    || !(target.partition().contains(column) || fixedValues.containsKey(column)))
        .boxed()
        .toList();
  }

  private void checkFixedValues(RowBatch batch) {
    fixedValues.forEach(
        (column, expected) -> {
          for (int row = 0; row < batch.size(); row++) {
            if (!Objects.deepEquals(batch.column(column).get(row), expected.orElse(null))) {
              throw new SluiceException(
                  ErrorCode.INVALID_OPTION,
                  "A folder in LOCATION gives column %s one value, but a row has another. Rename the column, or use PARTITION_BY."
                      .formatted(columns.get(column).name()));
            }
          }
        });
  }

  private static boolean differsFromPrevious(List<ColumnVector> keys, int row) {
    for (ColumnVector key : keys) {
      if (!Objects.equals(key.get(row), key.get(row - 1))) {
        return true;
      }
    }
    return false;
  }

  private OpenFile begin(String folder, List<Column> fields) throws IOException {
    if (++fileCount > MOST_FILES || fields.isEmpty()) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "An export writes at most %s files, each with at least one column. Use a coarser PARTITION_BY."
              .formatted(MOST_FILES));
    }
    CountingOutputStream bytes =
        new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(scratch)));
    try {
      return new OpenFile(
          folder,
          bytes,
          target.table().format() instanceof FileEncoding.Text text
              ? new TextOutput(bytes, fields, text.format())
              : new ParquetOutput(bytes, fields, parquetCompression, target.fileBytes()));
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  private void finish() throws IOException {
    OpenFile file = open;
    if (file != null) {
      file.rows().finish();
      file.bytes().close();
      open = null;
      if (target.table().format() instanceof FileEncoding.Text text) {
        TextOutput.checkStart(scratch, text.format());
      }
      publication.add(file.folder(), extension(), scratch);
    }
  }

  private String extension() {
    return target.table().format() instanceof FileEncoding.Text text
        ? ".csv" + text.format().compression("").extension()
        : ".parquet";
  }

  private void discardScratch() throws IOException {
    try (Closeable delete = () -> Files.deleteIfExists(scratch)) {
      if (open != null) {
        open.bytes().close();
      }
    }
  }

  private List<Column> select(List<Integer> indexes) {
    return indexes.stream().map(columns::get).toList();
  }
}
