package dev.sluice.sql.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows and columns that OPENJSON finds in a document. */
public final class JsonRows {
  private JsonRows() {}

  /**
   * A JSON array with an array for each row: its key, its text, and its type's number.
   *
   * @param objectIsOneRow as under WITH; otherwise each property is a row
   */
  public static String of(String json, String path, boolean objectIsOneRow) {
    return JsonPath.parse(path).container(JsonValue.document(json)).stream()
        .flatMap(
            found ->
                objectIsOneRow && found.kind() == JsonValue.Kind.OBJECT
                    ? Stream.of(new JsonValue.Member("", found))
                    : found.members().stream())
        .map(JsonRows::row)
        .collect(joining(",", "[", "]"));
  }

  /** One column of WITH, from a row's text and type. */
  @SuppressWarnings("EnumOrdinal") // The kinds are in the order of OPENJSON's type numbers.
  public static @Nullable String column(String text, int type, String path, boolean asJson) {
    JsonValue row = new JsonValue(JsonValue.Kind.values()[type], text);
    JsonPath parsed = JsonPath.parse(path);
    return asJson
        ? parsed.container(row).map(JsonValue::text).orElse(null)
        : parsed.scalarOfAnyLength(row);
  }

  /** The path of a column that states none. */
  public static String pathOf(String column) {
    return "$." + quote(column);
  }

  @SuppressWarnings("EnumOrdinal")
  private static String row(JsonValue.Member member) {
    JsonValue value = member.value();
    return "[%s,%s,%s]"
        .formatted(
            quote(member.key()),
            value.kind() == JsonValue.Kind.NULL ? "null" : quote(value.text()),
            value.kind().ordinal());
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
