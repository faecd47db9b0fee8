package dev.sluice.format.parquet;

import dev.sluice.need.Point;
import dev.sluice.need.ValueSet;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;

/** Asks a file's bloom filters whether a chunk may hold one of some values. */
final class BloomFilters {
  /** Among more values, some would pass by chance. */
  private static final int MOST_VALUES = 200;

  private static final int HEADER_BYTES = 64;
  private static final int BLOCK_BYTES = 32;
  private static final int LARGEST = 16 << 20;
  private static final byte[] UNUSABLE = {};

  private final ParquetFile file;
  private final ParquetCache cache;

  BloomFilters(ParquetFile file, ParquetCache cache) {
    this.file = file;
    this.cache = cache;
  }

  /** A filter that is not much smaller than the bytes at stake is not worth fetching. */
  boolean mayHave(
      ColumnMetaData chunk, StoredColumn stored, DataType declared, ValueSet wanted, long atStake) {
    Optional<List<Point>> values = wanted.points().filter(points -> points.size() <= MOST_VALUES);
    if (!chunk.isSetBloom_filter_offset()
        || chunk.getBloom_filter_length() > atStake / 2
        || wanted.hasNull()
        || values.isEmpty()
        || !keepsValues(stored, declared)) {
      return true;
    }
    byte[] bits = cache.filter(file, chunk.getBloom_filter_offset(), () -> read(chunk));
    if (bits.length == 0) {
      return true;
    }
    BloomFilter filter = new BlockSplitBloomFilter(bits);
    return values.get().stream().anyMatch(value -> filter.findHash(hash(filter, value, stored)));
  }

  /** Whether each declared value comes from just one stored value, whose bytes we can tell. */
  private static boolean keepsValues(StoredColumn stored, DataType declared) {
    SchemaElement element = stored.column().element();
    TypeKind from = stored.type().kind();
    TypeKind to = declared.kind();
    boolean whole = element.getType() == Type.INT32 || element.getType() == Type.INT64;
    return switch (from) {
      case VARCHAR, BINARY, VARBINARY -> ChunkStatistics.keepsBytes(from, to) && !to.isPadded();
      case UNIQUEIDENTIFIER -> to == from;
      case TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
          whole
              && (to.isInteger() || to.isFixedPoint())
              && declared.scale() >= stored.type().scale();
      case DATE -> whole && to == from;
      case DATETIME2 ->
          whole
              && to == from
              && ParquetTypes.fractionDigits(element) <= Math.min(declared.scale(), 6);
      default -> false;
    };
  }

  /** A value that the stored type cannot hold gets any hash: no row has it either way. */
  private static long hash(BloomFilter filter, Point value, StoredColumn stored) {
    SchemaElement element = stored.column().element();
    if (value.value() instanceof UUID id) {
      ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
      bytes.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
      return filter.hash(Binary.fromConstantByteArray(bytes.array()));
    }
    if (element.getType() != Type.INT32 && element.getType() != Type.INT64) {
      return filter.hash(Binary.fromConstantByteArray(value.bytes()));
    }
    BigDecimal number = value.number();
    long whole =
        switch (stored.type().kind()) {
          case DATE -> number.longValue() / ChunkStatistics.SECONDS_PER_DAY;
          case DATETIME2 -> number.movePointRight(ParquetTypes.fractionDigits(element)).longValue();
          default -> number.movePointRight(stored.type().scale()).longValue();
        };
    return element.getType() == Type.INT32 ? filter.hash((int) whole) : filter.hash(whole);
  }

  private byte[] read(ColumnMetaData chunk) {
    long offset = chunk.getBloom_filter_offset();
    if (offset <= 0 || offset >= file.entry().size() || chunk.getBloom_filter_length() > LARGEST) {
      return UNUSABLE;
    }
    byte[] start = file.read(offset, Math.max(HEADER_BYTES, chunk.getBloom_filter_length()));
    ByteArrayInputStream stream = new ByteArrayInputStream(start);
    BloomFilterHeader header;
    try {
      header = Util.readBloomFilterHeader(stream);
    } catch (IOException damaged) {
      return UNUSABLE;
    }
    int from = start.length - stream.available();
    int length = header.getNumBytes();
    if (!header.getAlgorithm().isSetBLOCK()
        || !header.getHash().isSetXXHASH()
        || !header.getCompression().isSetUNCOMPRESSED()
        || length <= 0
        || length % BLOCK_BYTES != 0
        || length > Math.min(LARGEST, file.entry().size() - offset - from)) {
      return UNUSABLE;
    }
    return length <= stream.available()
        ? Arrays.copyOfRange(start, from, from + length)
        : file.read(offset + from, length);
  }
}
