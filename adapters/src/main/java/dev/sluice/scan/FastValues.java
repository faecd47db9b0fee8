package dev.sluice.scan;

import com.google.common.math.LongMath;
import dev.sluice.type.DataType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.stream.IntStream;

/**
 * Reads the common spellings of values straight from bytes. It declines all others, and anything
 * that needs rounding or is out of range, so {@code TextConverter} stays the one definition.
 */
public final class FastValues {
  private static final long DECLINED = Long.MIN_VALUE;
  private static final int LONG_DIGITS = 18;

  /** With no more digits, a number and its power of ten are exact doubles: one division rounds. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int MICRO_DIGITS = 6;
  private static final int DATE_LENGTH = "yyyy-MM-dd".length();
  private static final int TIMESTAMP_LENGTH = "yyyy-MM-dd HH:mm:ss".length();
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
  private static final long FIRST_DATETIME = LocalDate.of(1753, 1, 1).toEpochDay() * MICROS_PER_DAY;
  private static final int SHORTEST_MONTH = 28;

  /** From the first of March in the year 0. */
  private static final int DAYS_BEFORE_1970 = 719_468;

  private static final long[] POWERS =
      IntStream.rangeClosed(0, LONG_DIGITS).mapToLong(power -> LongMath.pow(10, power)).toArray();

  private static final long ZEROS = 0x3030303030303030L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private FastValues() {}

  /** Sets the row from a field that is not empty, or returns false. */
  public static boolean read(byte[] bytes, int start, int end, ColumnVector vector, int row) {
    DataType type = vector.type();
    long value =
        switch (type.kind()) {
          case BIT -> within(integer(bytes, start, end), 0, 1);
          case TINYINT -> within(integer(bytes, start, end), 0, 255);
          case SMALLINT -> within(integer(bytes, start, end), Short.MIN_VALUE, Short.MAX_VALUE);
          case INT -> within(integer(bytes, start, end), Integer.MIN_VALUE, Integer.MAX_VALUE);
          case BIGINT -> integer(bytes, start, end);
          case SMALLMONEY, MONEY -> scaled(bytes, start, end, type.precision() - 1, type.scale());
          case DECIMAL -> scaled(bytes, start, end, type.precision(), type.scale());
          case FLOAT -> doubleBits(bytes, start, end);
          case DATE -> end - start == DATE_LENGTH ? epochDay(bytes, start) : DECLINED;
          case DATETIME ->
              within(epochMicros(bytes, start, end, 2), FIRST_DATETIME, Long.MAX_VALUE);
          case DATETIME2 -> epochMicros(bytes, start, end, Math.min(type.scale(), MICRO_DIGITS));
          default -> DECLINED;
        };
    if (value == DECLINED) {
      return false;
    }
    if (vector.layout() == Layout.PAIR) {
      vector.setPair(row, value, value >> (Long.SIZE - 1));
    } else {
      vector.setLong(row, value);
    }
    return true;
  }

  private static long within(long value, long lowest, long highest) {
    return value >= lowest && value <= highest ? value : DECLINED;
  }

  private static long integer(byte[] bytes, int start, int end) {
    boolean negative = bytes[start] == '-';
    long value = digits(bytes, negative ? start + 1 : start, end);
    return value < 0 ? DECLINED : negative ? -value : value;
  }

  /** The number that 1 to 18 digits spell, or -1. */
  private static long digits(byte[] bytes, int start, int end) {
    int count = end - start;
    if (count <= 0 || count > LONG_DIGITS) {
      return -1;
    }
    if (count <= Long.BYTES && start + Long.BYTES <= bytes.length) {
      return eightDigits(
          ((long) LONGS.get(bytes, start) ^ ZEROS) << (Long.SIZE - Byte.SIZE * count));
    }
    return manyDigits(bytes, start, end);
  }

  /** The number whose digits are a word's bytes, the lowest first, or -1. It takes no loop. */
  private static long eightDigits(long digits) {
    if (((digits | (digits + 0x0606060606060606L)) & 0xF0F0F0F0F0F0F0F0L) != 0) {
      return -1;
    }
    long pairs = ((digits * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * (10_000L << 32 | 1)) >>> 32;
  }

  private static long manyDigits(byte[] bytes, int start, int end) {
    long value = 0;
    for (int at = start; at < end; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }

  /** The digits after a point, in units of the scale's last place, or -1. Zeros may follow them. */
  private static long fraction(byte[] bytes, int point, int end, int scale) {
    int last = end;
    while (last > point + 1 + scale && bytes[last - 1] == '0') {
      last--;
    }
    int count = last - point - 1;
    if (count <= 0) {
      return 0;
    }
    return count > scale ? -1 : digits(bytes, point + 1, last) * POWERS[scale - count];
  }

  private static int pointIn(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && bytes[at] != '.') {
      at++;
    }
    return at;
  }

  private static long scaled(byte[] bytes, int start, int end, int precision, int scale) {
    boolean negative = bytes[start] == '-';
    int first = negative ? start + 1 : start;
    int point = end - scale - 1;
    long whole;
    long fraction;
    if (scale > LONG_DIGITS) {
      return DECLINED;
    } else if (point > first && bytes[point] == '.') {
      // Most files write all of a column's scale, which spares the search for the point.
      whole = digits(bytes, first, point);
      fraction = scale == 0 ? 0 : digits(bytes, point + 1, end);
    } else {
      point = pointIn(bytes, first, end);
      whole = digits(bytes, first, point);
      fraction = fraction(bytes, point, end, scale);
    }
    if (whole < 0 || fraction < 0 || whole >= POWERS[Math.min(precision, LONG_DIGITS) - scale]) {
      return DECLINED;
    }
    long value = whole * POWERS[scale] + fraction;
    return negative ? -value : value;
  }

  private static long doubleBits(byte[] bytes, int start, int end) {
    int scale = Math.max(0, end - pointIn(bytes, start, end) - 1);
    long value = scale > DOUBLE_DIGITS ? DECLINED : scaled(bytes, start, end, DOUBLE_DIGITS, scale);
    if (value == DECLINED || (value == 0 && bytes[start] == '-')) {
      return DECLINED;
    }
    return Double.doubleToRawLongBits((double) value / (double) POWERS[scale]);
  }

  private static long epochDay(byte[] bytes, int start) {
    long yearAndMonth = (long) LONGS.get(bytes, start);
    long lastEight = (long) LONGS.get(bytes, start + 2);
    long packed =
        (yearAndMonth & 0xFFFFFFFFL)
            | ((yearAndMonth >>> 8) & (0xFFFFL << 32))
            | (lastEight & (0xFFFFL << 48));
    int number = (int) eightDigits(packed ^ ZEROS);
    int year = number / 10_000;
    int month = number / 100 % 100;
    int day = number % 100;
    if (bytes[start + 4] != '-'
        || bytes[start + 7] != '-'
        || year < 1
        || month < 1
        || month > 12
        || day < 1) {
      return DECLINED;
    }
    if (day > SHORTEST_MONTH && day > Month.of(month).length(Year.isLeap(year))) {
      return DECLINED;
    }
    // Counting years from March puts the leap day last, so that no branch depends on the date.
    int early = (month - 3) >>> 31;
    int years = year - early;
    int dayOfYear = (153 * (month - 3 + 12 * early) + 2) / 5 + day - 1;
    return years * 365L + years / 4 - years / 100 + years / 400 + dayOfYear - DAYS_BEFORE_1970;
  }

  /** Declines a fraction with more than {@code exactDigits} digits. */
  private static long epochMicros(byte[] bytes, int start, int end, int exactDigits) {
    int length = end - start;
    long day =
        length == DATE_LENGTH || length >= TIMESTAMP_LENGTH ? epochDay(bytes, start) : DECLINED;
    if (day == DECLINED || length == DATE_LENGTH) {
      return day == DECLINED ? DECLINED : day * MICROS_PER_DAY;
    }
    int point = start + TIMESTAMP_LENGTH;
    long hour = within(digits(bytes, start + 11, start + 13), 0, 23);
    long minute = within(digits(bytes, start + 14, start + 16), 0, 59);
    long second = within(digits(bytes, start + 17, point), 0, 59);
    long fraction = fraction(bytes, point, end, exactDigits);
    boolean punctuated =
        (bytes[start + 10] == ' ' || bytes[start + 10] == 'T')
            && bytes[start + 13] == ':'
            && bytes[start + 16] == ':'
            && (point == end || (bytes[point] == '.' && end - point <= 10));
    if (!punctuated || (hour | minute | second | fraction) < 0) {
      return DECLINED;
    }
    return day * MICROS_PER_DAY
        + (hour * 3600 + minute * 60 + second) * MICROS_PER_SECOND
        + fraction * POWERS[MICRO_DIGITS - exactDigits];
  }
}
