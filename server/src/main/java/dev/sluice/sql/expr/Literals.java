package dev.sluice.sql.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Constants, made from and read as the Java classes that {@link TypeKind} names. */
public final class Literals {
  static final ExactBuilder BUILDER = new ExactBuilder();

  private static final DateTimeFormatter TIME = DateTimeFormatter.ISO_LOCAL_TIME;
  private static final int LAST_YEAR = 9999;

  private Literals() {}

  /** NULL as the user wrote it, with no type yet. */
  public static RexNode untypedNull() {
    return BUILDER.makeNullLiteral(Rex.TYPES.createSqlType(SqlTypeName.NULL));
  }

  public static RexNode nullOf(DataType type) {
    return BUILDER.literal(null, type, SqlTypeName.NULL);
  }

  /** A constant of the narrowest type that T-SQL would give the value. */
  public static RexNode of(Object value) {
    if (value instanceof BigDecimal number) {
      return decimal(number);
    }
    if (value instanceof String text) {
      return text(text, TypeKind.VARCHAR);
    }
    if (value instanceof byte[] bytes) {
      return of(bytes, TypeRules.sized(TypeKind.VARBINARY, bytes.length));
    }
    return of(value, naturalType(value));
  }

  public static RexNode text(String text, TypeKind kind) {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new SluiceException(
          ErrorCode.CONVERSION,
          "A text value holds half of a surrogate pair. Send whole characters.");
    }
    return of(text, TypeRules.sized(kind, text.codePointCount(0, text.length())));
  }

  /** A constant of a type that the value fits. */
  public static RexNode of(@Nullable Object value, DataType type) {
    if (value == null) {
      return nullOf(type);
    }
    return switch (type.kind()) {
      case BINARY, VARBINARY ->
          BUILDER.literal(new ByteString((byte[]) value), type, SqlTypeName.BINARY);
      case CHAR, VARCHAR, NCHAR, NVARCHAR -> {
        String text = type.kind().isPadded() ? trimBlanks((String) value) : (String) value;
        yield BUILDER.literal(new NlsString(text, null, null), type, SqlTypeName.CHAR);
      }
      case UNIQUEIDENTIFIER -> BUILDER.literal((UUID) value, type, SqlTypeName.UUID);
      case BIT -> BUILDER.literal((Boolean) value, type, SqlTypeName.BOOLEAN);
      case TINYINT, SMALLINT, INT, BIGINT ->
          BUILDER.literal(
              BigDecimal.valueOf(((Number) value).longValue()), type, SqlTypeName.DECIMAL);
      case SMALLMONEY, MONEY, DECIMAL ->
          BUILDER.literal((BigDecimal) value, type, SqlTypeName.DECIMAL);
      case REAL, FLOAT ->
          BUILDER.literal(finite(((Number) value).doubleValue()), type, SqlTypeName.DOUBLE);
      case TIME ->
          BUILDER.literal(
              new TimeString(TIME.format(micros((LocalTime) value))), type, SqlTypeName.TIME);
      case DATE ->
          BUILDER.literal(new DateString(dateText((LocalDate) value)), type, SqlTypeName.DATE);
      case SMALLDATETIME, DATETIME, DATETIME2 -> {
        LocalDateTime moment = (LocalDateTime) value;
        String text =
            dateText(moment.toLocalDate()) + " " + TIME.format(micros(moment.toLocalTime()));
        yield BUILDER.literal(new TimestampString(text), type, SqlTypeName.TIMESTAMP);
      }
      // Calcite's zoned literal has no room for an offset beside microseconds.
      case DATETIMEOFFSET ->
          Rex.call(
              Conversions.CONVERT,
              type,
              of(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((OffsetDateTime) value)));
    };
  }

  /** The value, or null for NULL. */
  public static @Nullable Object value(RexLiteral literal) {
    if (literal.isNull()) {
      return null;
    }
    return switch (Rex.kind(literal)) {
      case BINARY, VARBINARY -> as(literal, byte[].class);
      case CHAR, VARCHAR, NCHAR, NVARCHAR -> as(literal, String.class);
      case UNIQUEIDENTIFIER -> as(literal, UUID.class);
      case BIT -> as(literal, Boolean.class);
      case TINYINT, SMALLINT -> as(literal, Short.class);
      case INT -> as(literal, Integer.class);
      case BIGINT -> as(literal, Long.class);
      case SMALLMONEY, MONEY, DECIMAL -> as(literal, BigDecimal.class);
      case REAL -> Float.valueOf(as(literal, Double.class).floatValue());
      case FLOAT -> as(literal, Double.class);
      case TIME -> LocalTime.parse(as(literal, TimeString.class).toString());
      case DATE -> LocalDate.parse(as(literal, DateString.class).toString());
      case SMALLDATETIME, DATETIME, DATETIME2 ->
          LocalDateTime.parse(as(literal, TimestampString.class).toString().replace(' ', 'T'));
      case DATETIMEOFFSET -> throw new IllegalArgumentException("No literal has this type");
    };
  }

  /** The node's value, if it is a constant of this class. */
  public static <T> Optional<T> constant(RexNode node, Class<T> kind) {
    return node instanceof RexLiteral literal
        ? Optional.ofNullable(value(literal)).filter(kind::isInstance).map(kind::cast)
        : Optional.empty();
  }

  /** The node's value, if it is a constant integer, decimal or money amount. */
  public static Optional<BigDecimal> exactNumber(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue4() instanceof BigDecimal number
        ? Optional.of(number)
        : Optional.empty();
  }

  static String trimBlanks(String text) {
    return CharMatcher.is(' ').trimTrailingFrom(text);
  }

  private static RexNode decimal(BigDecimal number) {
    long digits = Math.max((long) number.precision() - Math.min(number.scale(), 0), number.scale());
    if (digits > DataType.MAX_DIGITS) {
      throw new SluiceException(
          ErrorCode.OVERFLOW,
          "The number %s has more than 38 digits. Round it, or send it as a float."
              .formatted(number));
    }
    return of(number, DataType.decimal((int) digits, Math.max(number.scale(), 0)));
  }

  private static DataType naturalType(Object value) {
    DataType type = NATURAL_TYPES.get(value.getClass());
    if (type == null) {
      throw new SluiceException(
          ErrorCode.WRONG_PARAMETERS, "A value of " + value.getClass() + " has no SQL type.");
    }
    return type;
  }

  private static final ImmutableMap<Class<?>, DataType> NATURAL_TYPES =
      ImmutableMap.<Class<?>, DataType>builder()
          .put(Boolean.class, DataType.BIT)
          .put(Byte.class, DataType.SMALLINT)
          .put(Short.class, DataType.SMALLINT)
          .put(Integer.class, DataType.INT)
          .put(Long.class, DataType.BIGINT)
          .put(Float.class, DataType.REAL)
          .put(Double.class, DataType.FLOAT)
          .put(UUID.class, DataType.UNIQUEIDENTIFIER)
          .put(LocalDate.class, DataType.DATE)
          .put(LocalDateTime.class, DataType.DATETIME2)
          .put(LocalTime.class, DataType.temporal(TypeKind.TIME, DataType.MAX_TIME_SCALE))
          .put(
              OffsetDateTime.class,
              DataType.temporal(TypeKind.DATETIMEOFFSET, DataType.MAX_TIME_SCALE))
          .buildOrThrow();

  private static Double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new SluiceException(ErrorCode.OVERFLOW, number + " is not a valid float.");
    }
    return number;
  }

  private static LocalTime micros(LocalTime time) {
    return time.truncatedTo(ChronoUnit.MICROS);
  }

  private static String dateText(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > LAST_YEAR) {
      throw new SluiceException(
          ErrorCode.OVERFLOW, "The date " + date + " lies outside the years 1 to 9999.");
    }
    return date.toString();
  }

  private static <T> T as(RexLiteral literal, Class<T> kind) {
    return requireNonNull(literal.getValueAs(kind));
  }

  /** Calcite's public methods pad, cast or retype a literal. This one keeps the type given. */
  static final class ExactBuilder extends RexBuilder {
    ExactBuilder() {
      super(TSqlTypeFactory.INSTANCE);
    }

    RexLiteral literal(@Nullable Comparable<?> value, DataType type, SqlTypeName family) {
      return makeLiteral(value, TSqlTypeFactory.INSTANCE.create(type, value == null), family);
    }
  }
}
