package dev.sluice.format.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.sluice.need.ValueSet;
import dev.sluice.type.DataType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the log says of a file's values. Whatever is missing or doubtful rules nothing out. */
public final class FileStatistics {
  private static final ObjectReader JSON =
      new ObjectMapper().reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Some writers pass a decimal's bounds through a double. */
  private static final int DIGITS_OF_DOUBLE = 15;

  /** Writers cut timestamps to this. */
  private static final Duration TIME_STEP = Duration.ofMillis(1);

  /** Writers cut text, and some then add DEL, U+FFFD or U+10FFFF to the maximum. */
  private static final CharMatcher CUT_MARK = CharMatcher.inRange(' ', '~').negate();

  private static final String ABOVE_ALL_TEXT =
      Character.toString(Character.MAX_CODE_POINT).repeat(2);

  private final Supplier<JsonNode> parsed;

  FileStatistics(String json) {
    parsed = Suppliers.memoize(() -> parse(json));
  }

  /** At least every value that the column has in the file, in the column's own type. */
  public ValueSet values(DeltaColumn column) {
    if (column.nested()) {
      return ValueSet.ALL;
    }
    JsonNode all = parsed.get();
    String name = column.stored().physicalName();
    JsonNode nulls = all.path("nullCount").path(name);
    if (nulls.isIntegralNumber() && nulls.equals(all.path("numRecords"))) {
      return ValueSet.NULL;
    }
    return ValueSet.between(
        bound(all.path("minValues").path(name), column.type(), false),
        bound(all.path("maxValues").path(name), column.type(), true),
        !nulls.isIntegralNumber() || nulls.longValue() != 0);
  }

  /** Floating columns get none, since writers disagree on whether NaN is counted. */
  private static @Nullable Object bound(JsonNode value, DataType type, boolean upper) {
    try {
      return switch (type.kind()) {
        case SMALLINT, INT, BIGINT -> value.isIntegralNumber() ? value.decimalValue() : null;
        case DECIMAL ->
            value.isNumber() && type.precision() <= DIGITS_OF_DOUBLE ? value.decimalValue() : null;
        case VARCHAR -> value.isTextual() ? text(value.textValue(), upper) : null;
        case DATE -> LocalDate.parse(value.asText());
        case DATETIME2 -> moment(value.asText()).plus(upper ? TIME_STEP : TIME_STEP.negated());
        default -> null;
      };
    } catch (DateTimeException unknown) {
      return null;
    }
  }

  private static String text(String written, boolean upper) {
    String start = CUT_MARK.trimTrailingFrom(written);
    return upper ? start + ABOVE_ALL_TEXT : start;
  }

  private static LocalDateTime moment(String written) {
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            written, OffsetDateTime::from, LocalDateTime::from);
    return time instanceof OffsetDateTime zoned
        ? zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
        : (LocalDateTime) time;
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException unknown) {
      return MissingNode.getInstance();
    }
  }
}
