package dev.sluice.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextInput;
import dev.sluice.type.TypeKind;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The members of a JSON file's first rows. */
public final class JsonSample {
  /** What a value is, as far as inference cares. */
  public enum Kind {
    STRING,
    /** A number, true or false. */
    LITERAL,
    NESTED,
    NULL
  }

  /** A key of a row and its value, whose text is empty unless it is a string or a literal. */
  public record Member(String key, Kind kind, String text, long line) {}

  private JsonSample() {}

  /** Reads about so many bytes. Rows that are not objects are left for the scan to reject. */
  public static List<Member> read(TextFile file, TextFormat format, int bytes) {
    try (InputStream text = TextInput.open(file, format)) {
      JsonInput input = JsonInput.open(file.name(), text);
      JsonSplitter row = input.newSplitter();
      List<Member> members = new ArrayList<>();
      input
          .blocks()
          .sample(
              bytes,
              row,
              () -> {
                row.requireUtf8(format);
                members.addAll(members(row));
              });
      return members;
    } catch (IOException e) {
      throw TextInput.failure(file.name(), format, e);
    }
  }

  private static List<Member> members(JsonSplitter row) {
    List<Member> members = new ArrayList<>();
    try (JsonParser json = JsonInput.parse(row)) {
      if (json.nextToken() == JsonToken.START_OBJECT) {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
          members.add(member(key, json, row.line()));
        }
      }
      return members;
    } catch (IOException e) {
      return List.of();
    }
  }

  private static Member member(String key, JsonParser json, long line) throws IOException {
    JsonToken token = json.nextToken();
    json.skipChildren();
    return switch (token) {
      case START_OBJECT, START_ARRAY -> new Member(key, Kind.NESTED, "", line);
      case VALUE_NULL -> new Member(key, Kind.NULL, "", line);
      case VALUE_STRING -> new Member(key, Kind.STRING, json.getText(), line);
      case VALUE_NUMBER_FLOAT ->
          new Member(key, Kind.LITERAL, JsonNumbers.spell(json.getText(), TypeKind.FLOAT), line);
      default -> new Member(key, Kind.LITERAL, json.getText(), line);
    };
  }
}
