package dev.sluice.export;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.function.Function;

/** Values as text that CAST turns back into exactly the same values. */
public final class ValueText {
  private ValueText() {}

  /** For any type but the binary ones, which CAST does not spell. */
  public static Function<Object, String> of(DataType type) {
    TypeKind kind = type.kind();
    if (kind.isTemporal()) {
      DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern(type), Locale.ROOT);
      return value -> formatter.format((TemporalAccessor) value);
    }
    return switch (kind) {
      case BIT -> value -> (Boolean) value ? "1" : "0";
      case SMALLMONEY, MONEY, DECIMAL -> value -> ((BigDecimal) value).toPlainString();
      case UNIQUEIDENTIFIER -> value -> value.toString().toUpperCase(Locale.ROOT);
      default -> Object::toString;
    };
  }

  private static String pattern(DataType type) {
    String time = "HH:mm:ss" + (type.scale() == 0 ? "" : "." + "S".repeat(type.scale()));
    return switch (type.kind()) {
      case DATE -> "uuuu-MM-dd";
      case TIME -> time;
      case DATETIMEOFFSET -> "uuuu-MM-dd " + time + " xxx";
      default -> "uuuu-MM-dd " + time;
    };
  }
}
