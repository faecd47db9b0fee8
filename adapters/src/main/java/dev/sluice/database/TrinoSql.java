package dev.sluice.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.sluice.type.DataType;
import java.util.HexFormat;
import java.util.Optional;

/** How Trino spells names, text and types. */
public final class TrinoSql {
  /** Messages for Trino's function {@code fail}, by which its failures are told apart. */
  public static final String OUT_OF_RANGE = "a value is out of its type's range";

  public static final String COMPUTES_OTHERWISE = "a value that Trino would treat otherwise";

  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

  private TrinoSql() {}

  public static String name(String name) {
    return Link.quote(name, "\"");
  }

  /** Trino knows no escape but the doubled quote. */
  public static String text(String text) {
    return PRINTABLE.matchesAllOf(text)
        ? Link.quote(text, "'")
        : "from_utf8(X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "')";
  }

  /** The type that holds all of this one's values, with a bit as an integer. */
  public static Optional<String> type(DataType type) {
    return Optional.ofNullable(
        switch (type.kind()) {
          case BIT, INT -> "integer";
          case TINYINT, SMALLINT -> "smallint";
          case BIGINT -> "bigint";
          case DECIMAL -> "decimal(" + type.precision() + ", " + type.scale() + ")";
          case REAL -> "real";
          case FLOAT -> "double";
          case CHAR, VARCHAR, NCHAR, NVARCHAR -> "varchar";
          case DATE -> "date";
          case DATETIME2 -> "timestamp(6)";
          default -> null;
        });
  }
}
