package dev.sluice.protocol;

import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** A column of every type, and seeded random values for each. */
final class SampleTable {
  static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of(TypeKind.values())
                  .map(kind -> DataType.declared(kind.sqlName(), List.of(), 12)),
              Stream.of(DataType.decimal(38, 10), DataType.decimal(9, 2)))
          .map(type -> new Column(type.toString(), type, true))
          .toList();

  private static final long FIRST_DAY = LocalDate.of(1, 1, 2).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 30).toEpochDay();

  private SampleTable() {}

  static List<Object[]> rows(int count) {
    Random random = new Random(11);
    return Stream.generate(
            () ->
                COLUMNS.stream()
                    .map(column -> random.nextInt(8) == 0 ? null : value(column.type(), random))
                    .toArray())
        .limit(count)
        .toList();
  }

  private static Object value(DataType type, Random random) {
    long number = random.nextLong() >> random.nextInt(Long.SIZE);
    LocalDateTime timestamp =
        LocalDate.ofEpochDay(random.nextLong(FIRST_DAY, LAST_DAY))
            .atTime(LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000));
    return switch (type.kind()) {
      case BINARY, VARBINARY -> BigInteger.valueOf(number).toByteArray();
      case CHAR, NCHAR -> "ı😀" + (number & 7);
      case VARCHAR, NVARCHAR -> "日a ".repeat(random.nextInt(4));
      case UNIQUEIDENTIFIER -> new UUID(random.nextLong(), number);
      case BIT -> Boolean.valueOf(random.nextBoolean());
      case TINYINT -> Short.valueOf((short) (number & 0xff));
      case SMALLINT -> Short.valueOf((short) number);
      case INT -> Integer.valueOf((int) number);
      case BIGINT -> Long.valueOf(number);
      case SMALLMONEY, MONEY, DECIMAL ->
          new BigDecimal(new BigInteger(random.nextInt(3 * type.precision()), random), type.scale())
              .multiply(BigDecimal.valueOf(number < 0 ? -1 : 1));
      case REAL -> Float.valueOf((float) random.nextGaussian());
      case FLOAT -> Double.valueOf(random.nextGaussian() * number);
      case TIME -> timestamp.toLocalTime();
      case DATE -> timestamp.toLocalDate();
      case SMALLDATETIME, DATETIME, DATETIME2 -> timestamp;
      case DATETIMEOFFSET ->
          timestamp.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-840, 841) * 60));
    };
  }
}
