package dev.sluice.wire;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Single values, as parameters travel. A value is a {@code byte[]}, String, UUID, Boolean, Short,
 * Integer, Long, BigDecimal, Float, Double, LocalTime, LocalDate, LocalDateTime or OffsetDateTime.
 * A null whose type is known is that {@link WireType}.
 */
public final class Values {
  private enum Tag {
    NULL,
    TYPED_NULL,
    BYTES,
    STRING,
    GUID,
    BOOLEAN,
    SHORT,
    INT,
    LONG,
    DECIMAL,
    FLOAT,
    DOUBLE,
    TIME,
    DATE,
    TIMESTAMP,
    OFFSET_TIMESTAMP
  }

  private Values() {}

  public static WireOutput write(WireOutput out, @Nullable Object value) {
    if (value == null) {
      return out.writeEnum(Tag.NULL);
    } else if (value instanceof WireType) {
      return out.writeEnum(Tag.TYPED_NULL).writeEnum((WireType) value);
    } else if (value instanceof byte[]) {
      return out.writeEnum(Tag.BYTES).writeBytes((byte[]) value);
    } else if (value instanceof String) {
      return out.writeEnum(Tag.STRING).writeString((String) value);
    } else if (value instanceof UUID) {
      UUID id = (UUID) value;
      return out.writeEnum(Tag.GUID)
          .writeLong(id.getMostSignificantBits())
          .writeLong(id.getLeastSignificantBits());
    } else if (value instanceof Boolean) {
      return out.writeEnum(Tag.BOOLEAN).writeBoolean((Boolean) value);
    } else if (value instanceof Number) {
      return writeNumber(out, (Number) value);
    } else if (value instanceof LocalTime) {
      return out.writeEnum(Tag.TIME).writeLong(((LocalTime) value).toNanoOfDay());
    } else if (value instanceof LocalDate) {
      return out.writeEnum(Tag.DATE).writeLong(((LocalDate) value).toEpochDay());
    } else if (value instanceof LocalDateTime) {
      return writeTimestamp(out.writeEnum(Tag.TIMESTAMP), (LocalDateTime) value);
    }
    OffsetDateTime moment = (OffsetDateTime) value;
    return writeTimestamp(out.writeEnum(Tag.OFFSET_TIMESTAMP), moment.toLocalDateTime())
        .writeInt(moment.getOffset().getTotalSeconds());
  }

  public static @Nullable Object read(WireInput in) {
    switch (in.readEnum(Tag.class)) {
      case NULL:
        break;
      case TYPED_NULL:
        return in.readEnum(WireType.class);
      case BYTES:
        return in.readBytes();
      case STRING:
        return in.readString();
      case GUID:
        return new UUID(in.readLong(), in.readLong());
      case BOOLEAN:
        return in.readBoolean();
      case SHORT:
        return (short) in.readInt();
      case INT:
        return in.readInt();
      case LONG:
        return in.readLong();
      case DECIMAL:
        return new BigDecimal(new BigInteger(in.readBytes()), in.readInt());
      case FLOAT:
        return (float) in.readDouble();
      case DOUBLE:
        return in.readDouble();
      case TIME:
        return LocalTime.ofNanoOfDay(in.readLong());
      case DATE:
        return LocalDate.ofEpochDay(in.readLong());
      case TIMESTAMP:
        return readTimestamp(in);
      case OFFSET_TIMESTAMP:
        return readTimestamp(in).atOffset(ZoneOffset.ofTotalSeconds(in.readInt()));
    }
    return null;
  }

  private static WireOutput writeNumber(WireOutput out, Number value) {
    if (value instanceof Short) {
      return out.writeEnum(Tag.SHORT).writeInt(value.intValue());
    } else if (value instanceof Integer) {
      return out.writeEnum(Tag.INT).writeInt(value.intValue());
    } else if (value instanceof Long) {
      return out.writeEnum(Tag.LONG).writeLong(value.longValue());
    } else if (value instanceof BigDecimal) {
      BigDecimal decimal = (BigDecimal) value;
      return out.writeEnum(Tag.DECIMAL)
          .writeBytes(decimal.unscaledValue().toByteArray())
          .writeInt(decimal.scale());
    }
    return out.writeEnum(value instanceof Float ? Tag.FLOAT : Tag.DOUBLE)
        .writeDouble(value.doubleValue());
  }

  private static WireOutput writeTimestamp(WireOutput out, LocalDateTime value) {
    return out.writeLong(value.toLocalDate().toEpochDay())
        .writeLong(value.toLocalTime().toNanoOfDay());
  }

  private static LocalDateTime readTimestamp(WireInput in) {
    return LocalDate.ofEpochDay(in.readLong()).atTime(LocalTime.ofNanoOfDay(in.readLong()));
  }
}
