package dev.sluice.format.parquet;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.UnsignedLong;
import dev.sluice.need.ValueSet;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a chunk's statistics say of a column's values, once those have the declared type. */
final class ChunkStatistics {
  static final long SECONDS_PER_DAY = 86_400;

  /** Until 4.0, Arrow compared the bytes of decimals wrongly (PARQUET-1655). */
  private static final Pattern MISORDERS_DECIMALS =
      Pattern.compile("parquet-cpp( version|-arrow version [0-3]\\.)");

  private static final ImmutableSet<Type> BYTES =
      ImmutableSet.of(Type.INT96, Type.BYTE_ARRAY, Type.FIXED_LEN_BYTE_ARRAY);

  private ChunkStatistics() {}

  static ValueSet of(
      FileMetaData file, ColumnMetaData chunk, StoredColumn stored, DataType declared) {
    Statistics statistics = chunk.getStatistics();
    if (statistics == null) {
      return ValueSet.ALL;
    }
    boolean counted = statistics.isSetNull_count() && statistics.getNull_count() >= 0;
    boolean hasBounds = statistics.isSetMin_value() || statistics.isSetMin();
    if (counted && statistics.getNull_count() == chunk.getNum_values() && !hasBounds) {
      return ValueSet.NULL;
    }
    boolean hasNull = !counted || statistics.getNull_count() > 0;
    boolean current = statistics.isSetMin_value() && statistics.isSetMax_value();
    byte[] min = current ? statistics.getMin_value() : statistics.getMin();
    byte[] max = current ? statistics.getMax_value() : statistics.getMax();
    return min == null || max == null || !isOrdered(file, stored.column(), statistics)
        ? ValueSet.ALL.withNull(hasNull)
        : between(min, max, stored, declared).withNull(hasNull);
  }

  private static boolean isOrdered(FileMetaData file, ParquetColumn leaf, Statistics statistics) {
    int index = leaf.firstLeaf();
    return isSigned(leaf)
        || (!misleads(file, leaf, statistics)
            && index < file.getColumn_ordersSize()
            && file.getColumn_orders().get(index).isSetTYPE_ORDER());
  }

  /** Whether bounds were found by a wrong order. Old writers compared everything as signed. */
  static boolean misleads(FileMetaData file, ParquetColumn leaf, @Nullable Statistics statistics) {
    if (statistics == null || isSigned(leaf)) {
      return false;
    }
    if (!statistics.isSetMin_value() || !statistics.isSetMax_value()) {
      return !Arrays.equals(statistics.getMin(), statistics.getMax());
    }
    return MISORDERS_DECIMALS.matcher(String.valueOf(file.getCreated_by())).lookingAt()
        && ParquetTypes.ofValues(leaf.element()).kind() == TypeKind.DECIMAL;
  }

  private static boolean isSigned(ParquetColumn leaf) {
    return !BYTES.contains(leaf.element().getType()) && !ParquetTypes.isUnsigned(leaf.element());
  }

  private static ValueSet between(byte[] min, byte[] max, StoredColumn stored, DataType declared) {
    TypeKind from = stored.type().kind();
    TypeKind to = declared.kind();
    if (from.isText() || from.isBinary()) {
      // Bounds that were cut short are still bounds.
      return !keepsBytes(from, to)
          ? ValueSet.ALL
          : ValueSet.between(to.isPadded() ? beforeBlanks(min) : min, max, false);
    }
    Number low = number(min, stored);
    Number high = number(max, stored);
    if (low == null || high == null || (to == TypeKind.BIT && from != TypeKind.BIT)) {
      return ValueSet.ALL;
    }
    if (to.isFloating()) {
      return floating(low.doubleValue(), high.doubleValue(), from);
    }
    BigDecimal least = (BigDecimal) low;
    BigDecimal most = (BigDecimal) high;
    if (to == TypeKind.DATE && from != TypeKind.DATE) {
      BigDecimal day = BigDecimal.valueOf(SECONDS_PER_DAY);
      least = least.divide(day, 0, RoundingMode.FLOOR).multiply(day);
    }
    if (to == TypeKind.SMALLDATETIME || to == TypeKind.DATETIME) {
      BigDecimal rounding = BigDecimal.valueOf(to == TypeKind.DATETIME ? 1 : 60);
      return ValueSet.between(least.subtract(rounding), most.add(rounding), false);
    }
    int scale = to.isTemporal() ? Math.min(declared.scale(), 6) : declared.scale();
    return ValueSet.between(
        least.setScale(scale, RoundingMode.FLOOR),
        most.setScale(scale, RoundingMode.CEILING),
        false);
  }

  /** Whether the declared value is made of the stored bytes, but for a char's trailing blanks. */
  static boolean keepsBytes(TypeKind from, TypeKind to) {
    return to.isText() || (from.isBinary() && to == TypeKind.VARBINARY);
  }

  /** Trimming can take a value below the stored least one, but not below this start of it. */
  private static byte[] beforeBlanks(byte[] min) {
    int length = 0;
    while (length < min.length && Byte.toUnsignedInt(min[length]) > ' ') {
      length++;
    }
    return Arrays.copyOf(min, length);
  }

  /** Wide enough for rounding to real. Statistics leave NaN out, or are spoilt by it. */
  private static ValueSet floating(double min, double max, TypeKind from) {
    if (Double.isNaN(min) || Double.isNaN(max)) {
      return ValueSet.ALL;
    }
    ValueSet numbers =
        ValueSet.between(Math.nextDown((float) min), Math.nextUp((float) max), false);
    return from.isFloating() ? ValueSet.union(List.of(numbers, ValueSet.of(Double.NaN))) : numbers;
  }

  /**
   * A Double, or a BigDecimal that counts seconds for a date or timestamp. Null for other types.
   */
  private static @Nullable Number number(byte[] bound, StoredColumn stored) {
    SchemaElement element = stored.column().element();
    DataType type = stored.type();
    ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    if (element.getType() == Type.FLOAT && bound.length == Float.BYTES) {
      return Double.valueOf(bytes.getFloat());
    }
    if (element.getType() == Type.DOUBLE && bound.length == Double.BYTES) {
      return Double.valueOf(bytes.getDouble());
    }
    BigInteger whole = whole(bound, element, type);
    if (whole == null) {
      return null;
    }
    return switch (type.kind()) {
      case BIT, TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> new BigDecimal(whole, type.scale());
      case DATE -> new BigDecimal(whole.multiply(BigInteger.valueOf(SECONDS_PER_DAY)));
      case DATETIME2 -> new BigDecimal(whole, ParquetTypes.fractionDigits(element));
      default -> null;
    };
  }

  private static @Nullable BigInteger whole(byte[] bound, SchemaElement element, DataType type) {
    ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    boolean unsigned = ParquetTypes.isUnsigned(element);
    int length = bytes.remaining();
    return switch (element.getType()) {
      case BOOLEAN -> length == 1 ? BigInteger.valueOf(bytes.get() & 1) : null;
      case INT32 ->
          length != Integer.BYTES
              ? null
              : BigInteger.valueOf(
                  unsigned ? Integer.toUnsignedLong(bytes.getInt()) : bytes.getInt());
      case INT64 ->
          length != Long.BYTES
              ? null
              : unsigned
                  ? UnsignedLong.fromLongBits(bytes.getLong()).bigIntegerValue()
                  : BigInteger.valueOf(bytes.getLong());
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
          type.kind() == TypeKind.DECIMAL
                  && length > 0
                  && (element.getType() == Type.BYTE_ARRAY || length == element.getType_length())
              ? new BigInteger(bound)
              : null;
      default -> null;
    };
  }
}
