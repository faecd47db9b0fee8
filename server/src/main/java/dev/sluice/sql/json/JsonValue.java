package dev.sluice.sql.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Ascii;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.TextConverter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One JSON value.
 *
 * @param text of a string, its characters; of anything else, the JSON as it was written
 */
public record JsonValue(Kind kind, String text) {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern ESCAPE = Pattern.compile("\\\\(u....|.)");

  /** In the order of OPENJSON's type numbers. */
  public enum Kind {
    NULL,
    STRING,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT
  }

  /** A property of an object, or an element of an array with its index as the key. */
  public record Member(String key, JsonValue value) {}

  /** An object or an array, which is all that SQL Server takes as a document. */
  public static JsonValue document(String json) {
    return tryParse(json).filter(JsonValue::isContainer).orElseThrow(() -> malformed(json));
  }

  /** Any one value; empty if the text is not JSON. */
  public static Optional<JsonValue> tryParse(String json) {
    try (JsonParser parser = JSON.createParser(json.toCharArray())) {
      if (parser.nextToken() == null) {
        return Optional.empty();
      }
      JsonValue value = read(parser, json);
      return parser.nextToken() == null ? Optional.of(value) : Optional.empty();
    } catch (StreamConstraintsException e) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "JSON text nests too deeply, or holds too long a name, number or string.",
          e);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * Text as it stands between a string's quotes. As in SQL Server, the slash is escaped and
   * hexadecimal is in lower case.
   */
  public static String escape(String text) {
    String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
    return ESCAPE
        .matcher(escaped)
        .replaceAll(escape -> Matcher.quoteReplacement(Ascii.toLowerCase(escape.group())))
        .replace("/", "\\/");
  }

  public boolean isContainer() {
    return kind == Kind.ARRAY || kind == Kind.OBJECT;
  }

  /** In the order written, repeated keys included. A scalar has none. */
  public List<Member> members() {
    if (!isContainer()) {
      return List.of();
    }
    List<Member> members = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(text.toCharArray())) {
      parser.nextToken();
      while (!parser.nextValue().isStructEnd()) {
        String key = kind == Kind.OBJECT ? parser.currentName() : Integer.toString(members.size());
        members.add(new Member(key, read(parser, text)));
      }
    } catch (IOException e) {
      throw malformed(text);
    }
    return List.copyOf(members);
  }

  private static JsonValue read(JsonParser parser, String json) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart()) {
      int start = (int) parser.currentTokenLocation().getCharOffset();
      parser.skipChildren();
      int end = (int) parser.currentTokenLocation().getCharOffset() + 1;
      return new JsonValue(
          token == JsonToken.START_ARRAY ? Kind.ARRAY : Kind.OBJECT, json.substring(start, end));
    }
    Kind kind =
        switch (token) {
          case VALUE_NULL -> Kind.NULL;
          case VALUE_STRING -> Kind.STRING;
          case VALUE_TRUE, VALUE_FALSE -> Kind.BOOLEAN;
          default -> Kind.NUMBER;
        };
    return new JsonValue(kind, parser.getText());
  }

  private static SluiceException malformed(String json) {
    return new SluiceException(
        ErrorCode.INVALID_ARGUMENT,
        "%s is not a JSON object or array. Test it with ISJSON first."
            .formatted(TextConverter.quote(json)));
  }
}
