package dev.sluice.sql.expr;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.google.common.primitives.Ints;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.NameText;
import dev.sluice.sql.format.Culture;
import dev.sluice.sql.format.CultureText;
import dev.sluice.sql.format.DateFormats;
import dev.sluice.sql.format.DateStyle;
import dev.sluice.sql.format.NumberFormats;
import dev.sluice.sql.format.TimeZones;
import dev.sluice.sql.json.JsonPath;
import dev.sluice.sql.json.JsonRows;
import dev.sluice.sql.json.JsonValue;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a {@link HostFunction}: reads its arguments and computes its result. */
final class HostCall {
  private static final int FLOAT_DIGITS = 6;
  private static final int EXPONENT_DIGITS = 3;

  private final List<String> arguments;

  HostCall(List<String> arguments) {
    this.arguments = arguments;
  }

  @Nullable String result(HostFunction function) {
    return switch (function) {
      case FAIL -> throw new SluiceException(ErrorCode.valueOf(text(0)), text(1));
      case PARSE -> parse(TextConverter::convert);
      case PARSE_IN_STYLE -> parse(DateStyle.of(integer(5))::parse);
      case PARSE_IN_CULTURE -> {
        Culture culture = Culture.named(text(5));
        yield parse((text, type) -> CultureText.parse(text, type, culture));
      }
      case DECIMAL ->
          Operation.valueOf(text(0))
              .exact(number(1), number(2), DataType.decimal(integer(3), integer(4)))
              .toPlainString();
      case ROUND -> {
        int digits = Ints.constrainToRange(integer(1), -DataType.MAX_DIGITS - 1, number(0).scale());
        yield number(0).setScale(digits, RoundingMode.valueOf(text(2))).toPlainString();
      }
      case FLOAT_TEXT ->
          ifFinite(() -> NumberFormats.general(number(0), FLOAT_DIGITS, "e", EXPONENT_DIGITS));
      case SCIENTIFIC ->
          ifFinite(
              () ->
                  NumberFormats.scientific(
                      new BigDecimal(number(0).doubleValue()),
                      integer(1) - 1,
                      "e",
                      EXPONENT_DIGITS));
      case STR ->
          ifFinite(
              () -> NumberFormats.rightAligned(number(0).doubleValue(), integer(1), integer(2)));
      case FORMAT_NUMBER ->
          ifFinite(
              () ->
                  NumberFormats.format(
                      number(0), TypeKind.valueOf(text(1)), text(2), Culture.named(text(3))));
      case FORMAT_DATE -> formatDate();
      case AT_TIME_ZONE ->
          EngineSql.text(TimeZones.place(moment(), Boolean.parseBoolean(text(1)), text(2)));
      case LIKE_REGEX -> LikePattern.parse(text(0), text(1)).toRegex();
      case NAME_KEY -> NameText.key(text(0));
      case TO_UTF16 -> HexFormat.of().formatHex(text(0).getBytes(UTF_16LE));
      case FROM_UTF16 ->
          new String(
              HexFormat.of().parseHex(text(0).length() % 4 == 0 ? text(0) : text(0) + "00"),
              UTF_16LE);
      case DIGEST -> digest();
      case JSON_ROWS -> JsonRows.of(text(0), text(1), Boolean.parseBoolean(text(2)));
      case JSON_COLUMN ->
          JsonRows.column(text(0), integer(1), text(2), Boolean.parseBoolean(text(3)));
      case JSON_ESCAPE -> JsonValue.escape(text(0));
      case JSON_KIND -> JsonValue.tryParse(text(0)).map(value -> value.kind().name()).orElse("");
      case JSON_VALUE -> JsonPath.parse(text(1)).scalar(JsonValue.document(text(0)));
      case JSON_QUERY ->
          JsonPath.parse(text(1))
              .container(JsonValue.document(text(0)))
              .map(JsonValue::text)
              .orElse(null);
      case JSON_PATH_EXISTS ->
          JsonValue.tryParse(text(0)).filter(JsonPath.parse(text(1))::existsIn).isPresent()
              ? "1"
              : "0";
    };
  }

  private @Nullable String parse(BiFunction<String, DataType, Object> converter) {
    DataType type = new DataType(TypeKind.valueOf(text(1)), integer(2), integer(3), null);
    try {
      return EngineSql.text(converter.apply(text(0), type));
    } catch (SluiceException e) {
      if (Boolean.parseBoolean(text(4))) {
        return null;
      }
      throw e;
    }
  }

  /** A file may hold floats that T-SQL has no spelling for. */
  private @Nullable String ifFinite(Supplier<@Nullable String> format) {
    return text(0).endsWith("inf") || text(0).endsWith("nan") ? text(0) : format.get();
  }

  private @Nullable String formatDate() {
    TypeKind kind = TypeKind.valueOf(text(1));
    Culture culture = Culture.named(text(3));
    return kind == TypeKind.TIME
        ? DateFormats.time(moment().toLocalTime(), text(2), culture)
        : DateFormats.date(
            moment().atOffset(ZoneOffset.ofTotalSeconds(integer(4) * 60)),
            kind == TypeKind.DATETIMEOFFSET,
            text(2),
            culture);
  }

  private String digest() {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance(text(0)).digest(HexFormat.of().parseHex(text(1))));
    } catch (NoSuchAlgorithmException e) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED, "HASHBYTES does not support " + text(0) + ". Use SHA2_256.", e);
    }
  }

  private LocalDateTime moment() {
    return LocalDate.EPOCH.atStartOfDay().plus(Long.parseLong(text(0)), ChronoUnit.MICROS);
  }

  private String text(int index) {
    return arguments.get(index);
  }

  private int integer(int index) {
    return Integer.parseInt(text(index));
  }

  private BigDecimal number(int index) {
    return new BigDecimal(text(index));
  }
}
