package dev.sluice.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.RangeCopier.Piece;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** The bytes that follow a slice's chunks, and make it a whole Parquet file. */
final class SliceFooter {
  private static final String FILLER = "filler";

  private final ParquetFile file;
  private final FileMetaData source;
  private final SliceLayout layout;
  private final Set<Integer> misleading;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private SliceFooter(ParquetFile file, FileMetaData source, SliceLayout layout) {
    this.file = file;
    this.source = source;
    this.layout = layout;
    this.misleading =
        file.footer().hindrances().misleading().stream()
            .flatMap(column -> file.footer().schema().columns().get(column).leaves().boxed())
            .collect(Collectors.toSet());
  }

  /** The row groups get the counts of rows that the metadata has, which may have been lowered. */
  static ByteBuffer of(ParquetFile file, FileMetaData source, Extent extent, SliceLayout layout)
      throws IOException {
    return new SliceFooter(file, source, layout).write(extent);
  }

  private ByteBuffer write(Extent extent) throws IOException {
    List<RowGroup> groups = new ArrayList<>();
    for (int group : extent.groups()) {
      long rows = source.getRow_groups().get(group).getNum_rows();
      List<ColumnChunk> chunks =
          extent.columns().isEmpty()
              ? List.of(filler(rows))
              : layout.leaves().stream()
                  .map(leaf -> moved(new SliceLayout.Chunk(group, leaf)))
                  .toList();
      long size =
          chunks.stream()
              .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
              .sum();
      groups.add(new RowGroup(chunks, size, rows));
    }
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    FileMetaData metadata =
        new FileMetaData(source.getVersion(), schema(extent), rows, groups)
            .setCreated_by(source.getCreated_by());
    if (source.isSetColumn_orders() && !extent.columns().isEmpty()) {
      metadata.setColumn_orders(layout.leaves().stream().map(this::order).toList());
    }
    int start = bytes.size();
    Util.writeFileMetaData(metadata, bytes);
    ByteBuffer trailer = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    trailer.putInt(bytes.size() - start).order(ByteOrder.BIG_ENDIAN).putInt(Extent.MAGIC);
    bytes.write(trailer.array());
    return ByteBuffer.wrap(bytes.toByteArray());
  }

  private List<SchemaElement> schema(Extent extent) {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("slice").setNum_children(Math.max(1, extent.columns().size())));
    if (extent.columns().isEmpty()) {
      schema.add(
          new SchemaElement(FILLER)
              .setType(Type.INT32)
              .setRepetition_type(FieldRepetitionType.OPTIONAL));
    }
    extent.columns().stream()
        .flatMap(column -> file.footer().schema().columns().get(column).tree())
        .map(column -> writable(column.element()))
        .forEach(schema::add);
    return schema;
  }

  /** A logical type from a later version of the format was read as none, and cannot be written. */
  private static SchemaElement writable(SchemaElement element) {
    return element.isSetLogicalType() && !element.getLogicalType().isSet()
        ? element.deepCopy().setLogicalType(null)
        : element;
  }

  private boolean hasUnknownOrder(int leaf) {
    return source.isSetColumn_orders()
        && (leaf >= source.getColumn_ordersSize() || !source.getColumn_orders().get(leaf).isSet());
  }

  private ColumnOrder order(int leaf) {
    return hasUnknownOrder(leaf)
        ? ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())
        : source.getColumn_orders().get(leaf);
  }

  /** Without what points elsewhere in the file: its bloom filter and page indexes. */
  private ColumnChunk moved(SliceLayout.Chunk chunk) {
    Piece piece = requireNonNull(layout.pieces().get(chunk));
    ColumnMetaData stored = chunk.in(source).getMeta_data();
    ColumnMetaData moved =
        new ColumnMetaData(
            stored.getType(),
            stored.getEncodings(),
            stored.getPath_in_schema(),
            stored.getCodec(),
            stored.getNum_values(),
            stored.getTotal_uncompressed_size(),
            piece.length(),
            stored.getData_page_offset() - piece.offset() + piece.target());
    if (SliceLayout.hasDictionary(stored)) {
      moved.setDictionary_page_offset(piece.target());
    }
    if (!hasUnknownOrder(chunk.leaf()) && !misleading.contains(chunk.leaf())) {
      moved.setStatistics(stored.getStatistics());
    }
    return new ColumnChunk(piece.target()).setMeta_data(moved);
  }

  /** A file needs a column. Where only rows are counted, it gets one of NULLs, in a few bytes. */
  private ColumnChunk filler(long rows) throws IOException {
    int start = bytes.size();
    for (long left = rows; left > 0; left -= Integer.MAX_VALUE / 2) {
      int count = (int) Math.min(left, Integer.MAX_VALUE / 2);
      // One run of the definition level 0.
      ByteArrayOutputStream levels = new ByteArrayOutputStream();
      BytesUtils.writeUnsignedVarInt(count << 1, levels);
      levels.write(0);
      int size = Integer.BYTES + levels.size();
      Util.writePageHeader(
          new PageHeader(PageType.DATA_PAGE, size, size)
              .setData_page_header(
                  new DataPageHeader(count, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
          bytes);
      BytesUtils.writeIntLittleEndian(bytes, levels.size());
      levels.writeTo(bytes);
    }
    long offset = layout.end() + start;
    long size = (long) bytes.size() - start;
    return new ColumnChunk(offset)
        .setMeta_data(
            new ColumnMetaData(
                Type.INT32,
                List.of(Encoding.PLAIN, Encoding.RLE),
                List.of(FILLER),
                CompressionCodec.UNCOMPRESSED,
                rows,
                size,
                size,
                offset));
  }
}
