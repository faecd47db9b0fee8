package dev.sluice.copy;

import com.google.common.collect.Lists;
import com.google.common.io.CountingOutputStream;
import dev.sluice.scan.Layout;
import dev.sluice.type.DataType;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes a copy. It is a Parquet file with more in it, where Parquet's readers do not look:
 *
 * <pre>
 * PAR1, where the summary begins, the file's length
 * a row group, the journal of its stretches; and so on
 * the summary, Parquet's footer
 * </pre>
 */
final class CopyWriter implements Closeable {
  static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
  private static final int BUFFER_BYTES = 256 << 10;

  /** A stretch, encoded: its journal entry, and a page for each column unless it has no rows. */
  @SuppressWarnings("ArrayRecordComponent")
  record Piece(byte[] entry, int rows, List<Page> pages, boolean endsBlock, boolean endsFile) {
    long size() {
      return entry.length + pages.stream().mapToLong(Page::size).sum();
    }
  }

  private final Path path;
  private final List<DataType> types;
  private final CountingOutputStream counted;
  private final DataOutputStream output;
  private final List<RowGroup> groups = new ArrayList<>();
  private final List<Summary.Journal> journals = new ArrayList<>();

  CopyWriter(Path path, List<DataType> types) throws IOException {
    this.path = path;
    this.types = types;
    counted =
        new CountingOutputStream(
            new BufferedOutputStream(Files.newOutputStream(path), BUFFER_BYTES));
    output = new DataOutputStream(counted);
    output.write(MAGIC);
    output.write(new byte[2 * Long.BYTES]);
  }

  long size() {
    return counted.getCount();
  }

  List<Summary.Journal> journals() {
    return journals;
  }

  void addGroup(List<Piece> pieces) throws IOException {
    List<Piece> withRows = pieces.stream().filter(piece -> piece.rows() > 0).toList();
    long rows = withRows.stream().mapToLong(Piece::rows).sum();
    if (rows > 0) {
      long start = size();
      List<ColumnChunk> chunks = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        int column = i;
        chunks.add(addChunk(i, Lists.transform(withRows, each -> each.pages().get(column)), rows));
      }
      groups.add(new RowGroup(chunks, size() - start, rows));
    }
    journals.add(new Summary.Journal(size(), pieces.size()));
    for (Piece piece : pieces) {
      output.write(piece.entry());
    }
  }

  void finish(Summary summary) throws IOException {
    long summaryStart = size();
    summary.write(output);
    long footerStart = size();
    Util.writeFileMetaData(footer(), output);
    output.writeInt(Integer.reverseBytes(Math.toIntExact(size() - footerStart)));
    output.write(MAGIC);
    output.close();
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(MAGIC.length);
      file.write(ByteBuffer.allocate(2 * Long.BYTES).putLong(summaryStart).putLong(size()).array());
    }
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  private ColumnChunk addChunk(int column, List<Page> pages, long rows) throws IOException {
    DataType type = types.get(column);
    long start = size();
    for (Page page : pages) {
      output.write(page.header());
      output.write(page.body());
    }
    ColumnMetaData chunk =
        new ColumnMetaData(
            CopySchema.storage(type),
            List.of(Encoding.PLAIN, Encoding.RLE),
            List.of(CopySchema.name(column)),
            CopySchema.codec(type),
            rows,
            pages.stream().mapToLong(Page::plainSize).sum(),
            size() - start,
            start);
    return new ColumnChunk(start).setMeta_data(chunk.setStatistics(statistics(type, pages, rows)));
  }

  private static Statistics statistics(DataType type, List<Page> pages, long rows) {
    long nulls = pages.stream().mapToLong(Page::nulls).sum();
    Statistics statistics = new Statistics().setNull_count(nulls);
    if (Layout.of(type) == Layout.LONG && nulls < rows) {
      statistics
          .setMin_value(bound(pages.stream().mapToLong(Page::least).min().orElseThrow(), type))
          .setMax_value(bound(pages.stream().mapToLong(Page::greatest).max().orElseThrow(), type));
    }
    return statistics;
  }

  private static byte[] bound(long value, DataType type) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return Arrays.copyOf(bytes.putLong(value).array(), CopySchema.width(type));
  }

  private FileMetaData footer() {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("copy").setNum_children(types.size()));
    for (int column = 0; column < types.size(); column++) {
      schema.add(CopySchema.element(column, types.get(column)));
    }
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    return new FileMetaData(1, schema, rows, groups)
        .setColumn_orders(
            Collections.nCopies(types.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
  }
}
