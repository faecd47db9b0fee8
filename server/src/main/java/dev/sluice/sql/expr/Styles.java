package dev.sluice.sql.expr;

import static java.util.stream.Collectors.joining;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.format.DateStyle;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** CONVERT with a style, and PARSE. A style that says nothing about the two types is ignored. */
public final class Styles {
  private static final Pattern OWN_SPECIFIER = Pattern.compile("%[elf]|(?:(?!%[elf]).)+");
  private static final DataType WRITTEN = DataType.varchar(DataType.MAX);
  private static final int LEGACY_STYLE = 126;

  private Styles() {}

  public static RexNode convert(RexNode value, DataType type, RexNode styleNode, boolean tolerant) {
    RexNode number = Conversions.implicit(styleNode, DataType.INT);
    if (Rex.isUntyped(value) || RexLiteral.isNullLiteral(number)) {
      return Conversions.implicit(Rex.isUntyped(value) ? value : Literals.untypedNull(), type);
    }
    int style =
        Literals.constant(number, Integer.class)
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        "A computed style of CONVERT is not supported. Use CASE around CONVERTs with constant styles."));
    TypeKind from = Rex.kind(value);
    TypeKind to = type.kind();
    if (to.isText()) {
      return toText(Rex.type(value), style)
          .map(template -> Rex.call(ScalarOperator.of("STYLE_" + style, template), WRITTEN, value))
          .map(text -> from.isBinary() ? wholeBytes(text, type) : text)
          .map(text -> Lengths.cut(Conversions.implicit(text, type), from, tolerant))
          .orElseGet(() -> Conversions.explicit(value, type, tolerant));
    }
    if (from.isText() && to.isTemporal() && style != 0) {
      String template =
          HostFunction.PARSE_IN_STYLE.parseCall(
              type, tolerant, Integer.toString(DateStyle.of(style).number()));
      return read("FROM_STYLE_" + style, template, type, tolerant, List.of(value));
    }
    if (from.isText() && to.isBinary() && style != 0) {
      return Conversions.explicit(
          fromHexadecimal(value, binaryPrefix(style), tolerant), type, tolerant);
    }
    boolean toUtc = from == TypeKind.DATETIMEOFFSET && to != from && to.isTemporal() && style == 1;
    RexNode source =
        toUtc
            ? Rex.call(
                ScalarOperator.of("IN_UTC", TemporalSql.utc("$0", Rex.type(value))),
                DataType.DATETIME2,
                value)
            : value;
    return Conversions.explicit(source, type, tolerant);
  }

  /** PARSE and TRY_PARSE. */
  public static RexNode parse(RexNode text, DataType type, RexNode culture, boolean tolerant) {
    if (!(Rex.isUntyped(text) || Rex.kind(text).isText())
        || !(type.kind().isNumeric() || type.kind().isTemporal())) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "PARSE reads text as a number, date or time. Use CAST for other types.");
    }
    return read(
        "PARSE",
        HostFunction.PARSE_IN_CULTURE.parseCall(type, tolerant, "$1"),
        type,
        tolerant,
        List.of(Conversions.toText(text), Conversions.toText(culture)));
  }

  private static RexNode read(
      String name, String template, DataType type, boolean tolerant, List<RexNode> operands) {
    return Rex.call(
        ScalarOperator.of(tolerant ? "TRY_" + name : name, template), type, true, operands);
  }

  /** Empty where the style is CAST's. */
  private static Optional<String> toText(DataType from, int style) {
    if (from.kind().isTemporal()) {
      return Optional.of(dateText(from, DateStyle.of(style)));
    }
    if (from.kind().isBinary() && style != 0) {
      return Optional.of("'%s' || hex($0)".formatted(binaryPrefix(style)));
    }
    if (from.kind().isMoney() && style == 1) {
      return Optional.of(HostFunction.FORMAT_NUMBER.call("$0", "'MONEY'", "'N2'", "'en-US'"));
    }
    if (from.kind().isMoney() && (style == 2 || style == LEGACY_STYLE)) {
      return Optional.of("CAST($0 AS VARCHAR)");
    }
    if (!from.kind().isFloating()) {
      return Optional.empty();
    }
    int digits =
        switch (style) {
          case 1 -> 8;
          case 2 -> 16;
          case 3 -> 17;
          case LEGACY_STYLE -> from.kind() == TypeKind.REAL ? 8 : 16;
          case 128, 129 ->
              throw new SluiceException(
                  ErrorCode.NOT_SUPPORTED,
                  "The style " + style + " of CONVERT is not supported. Use 3.");
          default -> 0;
        };
    return digits == 0
        ? Optional.empty()
        : Optional.of(HostFunction.SCIENTIFIC.call("CAST($0 AS DOUBLE)", Integer.toString(digits)));
  }

  /** A style shows the parts that the type has. */
  private static String dateText(DataType type, DateStyle style) {
    String date = type.kind() == TypeKind.TIME ? "" : style.date();
    String time = type.kind() == TypeKind.DATE ? "" : style.time();
    if (date.isEmpty() && time.isEmpty()) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "The style %s of CONVERT shows nothing that a %s has.".formatted(style.number(), type));
    }
    String pattern =
        date.isEmpty() || time.isEmpty()
            ? date + time.replace("%l", "%-I")
            : date + (style.isIso() ? "T" : " ") + time;
    String moment = style.isUtc() ? TemporalSql.utc("$0", type) : TemporalSql.local("$0", type);
    String text =
        OWN_SPECIFIER
            .matcher(pattern)
            .results()
            .map(
                part ->
                    switch (part.group()) {
                      case "%e" -> "lpad(strftime(" + moment + ", '%-d'), 2, ' ')";
                      case "%l" -> "lpad(strftime(" + moment + ", '%-I'), 2, ' ')";
                      case "%f" -> fraction(moment, type, style);
                      default -> "strftime(" + moment + ", '" + part.group() + "')";
                    })
            .collect(joining(" || "));
    if (type.kind() != TypeKind.DATETIMEOFFSET || time.isEmpty()) {
      return text;
    }
    return text
        + " || "
        + (style.isUtc() ? "'Z'" : (style.isIso() ? "" : "' ' || ") + TemporalSql.offsetText("$0"));
  }

  private static String fraction(String moment, DataType type, DateStyle style) {
    boolean isOldType = type.kind() == TypeKind.DATETIME || type.kind() == TypeKind.SMALLDATETIME;
    int digits = isOldType ? 3 : type.scale();
    String mark = isOldType && !style.date().startsWith("%Y") ? ":" : ".";
    String text =
        "left(strftime(%s, '%s%%f0'), %s)".formatted(moment, mark, digits == 0 ? 0 : digits + 1);
    return style.isIso()
        ? EngineSql.when("epoch_us(" + moment + ") % 1000000 = 0", "''", text)
        : text;
  }

  private static RexNode fromHexadecimal(RexNode text, String prefix, boolean tolerant) {
    DataType type = DataType.sized(TypeKind.VARBINARY, DataType.MAX);
    String failure =
        tolerant
            ? "NULL"
            : EngineSql.fail(
                type,
                ErrorCode.CONVERSION,
                "To convert to binary in style 1, text must be 0x and pairs of hexadecimal digits; in style 2, the pairs alone.");
    String template =
        EngineSql.when(
            "NOT regexp_full_match($0, '(?i)" + prefix + "([0-9a-f]{2})*')",
            failure,
            "unhex(substring($0, " + (prefix.length() + 1) + "))");
    return read("FROM_" + prefix + "HEX", template, type, tolerant, List.of(text));
  }

  /** Hexadecimal text that does not fit is cut between bytes. */
  private static RexNode wholeBytes(RexNode text, DataType type) {
    return type.precision() == DataType.MAX
        ? text
        : Conversions.explicit(text, DataType.varchar(type.precision() / 2 * 2), false);
  }

  private static String binaryPrefix(int style) {
    if (style != 1 && style != 2) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          style + " is not a style of CONVERT for binary values. Use 0, 1 or 2.");
    }
    return style == 1 ? "0x" : "";
  }
}
