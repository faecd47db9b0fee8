package dev.sluice.sqltests.writing;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.generic.GenericFixed;

/**
 * A T-SQL type, how to draw its values, and what they look like to parquet-avro.
 *
 * @param stored the column's physical and logical type, as Parquet prints them
 * @param fromAvro turns what parquet-avro reads into the drawn value
 */
record RandomColumn(
    String type, String stored, Function<Random, Object> draw, Function<Object, Object> fromAvro) {
  private static final List<String> PIECES =
      List.of(
          "a",
          "A",
          "é",
          "日本",
          "😀",
          " ",
          "\t",
          "\"",
          "'",
          ",",
          "|",
          ";",
          "~",
          "\\",
          "\n",
          "\r",
          "\r\n",
          "NULL",
          "/",
          ".",
          "..",
          "%41",
          "=",
          "\0",
          "*",
          "\uFEFF",
          "__HIVE_DEFAULT_PARTITION__");
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final String TIMESTAMP = "INT64 TIMESTAMP(MICROS,false)";
  private static final DateTimeFormatter WITH_OFFSET =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSS xxx", Locale.ROOT);

  static final RandomColumn TEXT =
      new RandomColumn("nvarchar(max)", "BINARY STRING", RandomColumn::text, Object::toString);

  static final RandomColumn ASCII =
      new RandomColumn(
          "varchar(max)",
          "BINARY STRING",
          r -> CharMatcher.ascii().retainFrom(text(r)),
          Object::toString);

  /** Delimited text can hold all of these. */
  static final List<RandomColumn> PRINTABLE =
      List.of(
          TEXT,
          new RandomColumn("varchar(200)", "BINARY STRING", RandomColumn::text, Object::toString),
          new RandomColumn(
              "char(3)",
              "BINARY STRING",
              r -> "x,\"".substring(0, r.nextInt(4)).concat("   ").substring(0, 3),
              v -> Strings.padEnd(v.toString(), 3, ' ')),
          new RandomColumn("bit", "BOOLEAN null", Random::nextBoolean, v -> v),
          new RandomColumn(
              "tinyint",
              "INT32 INTEGER(8,false)",
              r -> (short) between(r, 0, 255),
              RandomColumn::toShort),
          new RandomColumn(
              "smallint",
              "INT32 INTEGER(16,true)",
              r -> (short) between(r, -32768, 32767),
              RandomColumn::toShort),
          new RandomColumn(
              "int",
              "INT32 null",
              r -> (int) between(r, Integer.MIN_VALUE, Integer.MAX_VALUE),
              v -> v),
          new RandomColumn(
              "bigint", "INT64 null", r -> between(r, Long.MIN_VALUE, Long.MAX_VALUE), v -> v),
          fixedPoint("decimal(9,2)", "INT32 DECIMAL(9,2)", 2, 999_999_999),
          fixedPoint("decimal(18,18)", "INT64 DECIMAL(18,18)", 18, 999_999_999_999_999_999L),
          fixedPoint("smallmoney", "INT64 DECIMAL(10,4)", 4, Integer.MAX_VALUE),
          fixedPoint("money", "FIXED_LEN_BYTE_ARRAY DECIMAL(19,4)", 4, Long.MAX_VALUE),
          new RandomColumn(
              "decimal(38,10)",
              "FIXED_LEN_BYTE_ARRAY DECIMAL(38,10)",
              r ->
                  new BigDecimal(new BigInteger(126, r), 10)
                      .multiply(BigDecimal.valueOf(between(r, -1, 1))),
              v -> decimal(v, 10)),
          new RandomColumn(
              "real",
              "FLOAT null",
              r -> Math.scalb(r.nextFloat() - 0.5f, r.nextInt(-120, 128)),
              v -> v),
          new RandomColumn(
              "float",
              "DOUBLE null",
              r -> Math.scalb(r.nextDouble() - 0.5, r.nextInt(-1000, 1024)),
              v -> v),
          new RandomColumn(
              "uniqueidentifier",
              "FIXED_LEN_BYTE_ARRAY UUID",
              r -> new UUID(r.nextLong(), r.nextLong()).toString().toUpperCase(Locale.ROOT),
              v -> v.toString().toUpperCase(Locale.ROOT)),
          new RandomColumn(
              "date",
              "INT32 DATE",
              r -> moment(r, 1, 9999).toLocalDate(),
              v -> LocalDate.ofEpochDay((Integer) v)),
          new RandomColumn(
              "time",
              "INT64 TIME(MICROS,false)",
              r -> moment(r, 1, 9999).toLocalTime(),
              v -> timestamp(v).toLocalTime()),
          new RandomColumn(
              "smalldatetime",
              TIMESTAMP,
              r -> moment(r, 1900, 2078).truncatedTo(ChronoUnit.MINUTES),
              RandomColumn::timestamp),
          new RandomColumn(
              "datetime",
              TIMESTAMP,
              r -> moment(r, 1753, 9999).withNano(r.nextBoolean() ? 3_000_000 : 997_000_000),
              RandomColumn::timestamp),
          new RandomColumn(
              "datetime2", TIMESTAMP, r -> moment(r, 1, 9999), RandomColumn::timestamp),
          new RandomColumn(
              "datetimeoffset",
              "BINARY STRING",
              r ->
                  moment(r, 2, 9998)
                      .atOffset(ZoneOffset.ofTotalSeconds(60 * (int) between(r, -840, 840))),
              v -> OffsetDateTime.parse(v.toString(), WITH_OFFSET)));

  static final List<RandomColumn> BINARY =
      List.of(
          new RandomColumn("varbinary(max)", "BINARY null", r -> bytes(r, r.nextInt(9)), v -> v),
          new RandomColumn("binary(4)", "BINARY null", r -> bytes(r, 4), v -> v));

  private static String text(Random random) {
    return random
        .ints(random.nextInt(4), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  /** Often one of the ends. */
  private static long between(Random random, long lowest, long highest) {
    return switch (random.nextInt(8)) {
      case 0 -> lowest;
      case 1 -> highest;
      default -> random.nextLong(lowest, highest);
    };
  }

  private static LocalDateTime moment(Random random, int firstYear, int lastYear) {
    long first = LocalDate.of(firstYear, 1, 1).toEpochDay() * MICROS_PER_DAY;
    long end = LocalDate.of(lastYear + 1, 1, 1).toEpochDay() * MICROS_PER_DAY;
    return timestamp(between(random, first, end - 1));
  }

  /** A buffer, since it compares by content. */
  private static ByteBuffer bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private static RandomColumn fixedPoint(String type, String stored, int scale, long highest) {
    return new RandomColumn(
        type,
        stored,
        r -> BigDecimal.valueOf(between(r, -highest, highest), scale),
        v -> decimal(v, scale));
  }

  private static BigDecimal decimal(Object unscaled, int scale) {
    if (unscaled instanceof BigDecimal converted) {
      return converted;
    }
    return unscaled instanceof GenericFixed fixed
        ? new BigDecimal(new BigInteger(fixed.bytes()), scale)
        : BigDecimal.valueOf(((Number) unscaled).longValue(), scale);
  }

  private static LocalDateTime timestamp(Object micros) {
    return EPOCH.plus((Long) micros, ChronoUnit.MICROS);
  }

  private static Short toShort(Object value) {
    return ((Number) value).shortValue();
  }
}
