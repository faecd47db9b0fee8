package dev.sluice.sql.expr;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ObjectArrays;
import dev.sluice.sql.json.JsonRows;
import dev.sluice.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the engine calls back into Java for, because it cannot compute it exactly. Arguments and
 * results are text, and NULL in gives NULL out. {@link HostCall} has the bodies.
 */
public enum HostFunction {
  /** Arguments: an error code and a message. */
  FAIL(2),
  /** Arguments: the text, a type's kind, precision and scale, and whether a failure is NULL. */
  PARSE(5),
  /** Arguments: those of PARSE, and a style of CONVERT. */
  PARSE_IN_STYLE(6),
  /** Arguments: those of PARSE, and a culture. */
  PARSE_IN_CULTURE(6),
  /** Arguments: an arithmetic operator, two numbers, and the result's precision and scale. */
  DECIMAL(5),
  /** Arguments: a decimal, the digits to keep, and a rounding mode. */
  ROUND(3),
  /** Argument: a float. Gives its six leading digits, as CAST to text does. */
  FLOAT_TEXT(1),
  /** Arguments: a float, and how many digits to show before its exponent. */
  SCIENTIFIC(2),
  /** Arguments: a float, a length and a count of decimals. */
  STR(3),
  /** Arguments: a number, its kind, a .NET pattern and a culture. */
  FORMAT_NUMBER(4),
  /**
   * Arguments: wall-clock microseconds, the kind, a .NET pattern, a culture, an offset in minutes.
   */
  FORMAT_DATE(5),
  /** Arguments: microseconds, whether they are UTC's, and a zone. Gives a datetimeoffset. */
  AT_TIME_ZONE(3),
  /** Arguments: a LIKE pattern, and its escape character or nothing. Gives a regular expression. */
  LIKE_REGEX(2),
  /** Argument: an object's name. Gives the spelling under which it is looked up. */
  NAME_KEY(1),
  /** Argument: text. Gives its UTF-16 bytes in hexadecimal, as nvarchar holds them. */
  TO_UTF16(1),
  /** The reverse of TO_UTF16. */
  FROM_UTF16(1),
  /** Arguments: Java's name for a digest, and bytes in hexadecimal. */
  DIGEST(2),
  /** Argument: text. Gives it as it would stand inside a JSON string. */
  JSON_ESCAPE(1),
  /** Argument: text. Gives the kind of JSON value that it is, or nothing. */
  JSON_KIND(1),
  /** Arguments: a document and a path, as for the next two. */
  JSON_VALUE(2),
  JSON_QUERY(2),
  JSON_PATH_EXISTS(2),
  /** Arguments: those of {@link JsonRows#of}. */
  JSON_ROWS(3),
  /** Arguments: those of {@link JsonRows#column}. */
  JSON_COLUMN(4);

  private final int arity;

  HostFunction(int arity) {
    this.arity = arity;
  }

  public int arity() {
    return arity;
  }

  public String sqlName() {
    return "sluice_" + name().toLowerCase(Locale.ROOT);
  }

  /** Engine SQL that calls this function. */
  public String call(String... arguments) {
    return Arrays.stream(arguments)
        .map(argument -> "CAST(" + argument + " AS VARCHAR)")
        .collect(joining(", ", sqlName() + "(", ")"));
  }

  /** A call of one of the PARSE functions on {@code $0}, cast to the type. */
  String parseCall(DataType type, boolean tolerant, String... more) {
    String[] common = {
      "$0",
      EngineSql.string(type.kind().name()),
      Integer.toString(type.precision()),
      Integer.toString(type.scale()),
      Boolean.toString(tolerant)
    };
    return EngineSql.cast(call(ObjectArrays.concat(common, more, String.class)), type);
  }

  public @Nullable String apply(List<String> arguments) {
    return new HostCall(arguments).result(this);
  }

  static String overflowMessage(DataType type) {
    return "Arithmetic overflow: a value does not fit " + type + ". CAST to a wider type.";
  }
}
