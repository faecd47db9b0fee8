package dev.sluice.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Bytes;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.text.Block;
import dev.sluice.format.text.Doubt;
import dev.sluice.format.text.Fault;
import dev.sluice.format.text.FieldReader;
import dev.sluice.format.text.Fields;
import dev.sluice.format.text.RowConverter;
import dev.sluice.format.text.RowFinder;
import dev.sluice.format.text.RowParser;
import dev.sluice.format.text.TextTable;
import dev.sluice.scan.RowBatch;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds each column's value in a JSON row, as text, and converts it as a field is converted. */
final class JsonRowParser implements RowParser {
  private static final byte LOOSE = 1;
  private static final byte EXACT = 2;

  private final TextTable table;
  private final JsonSplitter row;
  private final PathTree paths;
  private final List<FieldReader> readers;
  private final RowConverter converter;
  private final Doubt.Sink doubts;
  private final List<FieldReader> required;
  private final Fields fields = new Fields();

  /** By field, how the row's key matched. Of equal matches the first counts, as in JSON_VALUE. */
  private final byte[] found;

  private final boolean[] seen;
  private boolean watchesKeys;

  JsonRowParser(
      TextTable table,
      JsonSplitter row,
      PathTree paths,
      List<FieldReader> readers,
      RowConverter converter,
      Doubt.Sink doubts) {
    this.table = table;
    this.row = row;
    this.paths = paths;
    this.readers = readers;
    this.converter = converter;
    this.doubts = doubts;
    required =
        readers.stream()
            .filter(
                reader ->
                    table.origins().get(reader.index()) instanceof ColumnOrigin.Nested path
                        && path.strict())
            .toList();
    found = new byte[table.columns().size()];
    seen = new boolean[found.length];
    watchesKeys = table.format().inferredColumns();
  }

  @Override
  public void start(Block block, boolean first) {
    row.reset(block);
  }

  @Override
  public boolean next() {
    while (row.next()) {
      if (!row.isBlank()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable Fault add(RowBatch batch) {
    row.requireUtf8(table.format());
    fields.clear(row.bytes(), found.length);
    Arrays.fill(found, (byte) 0);
    try (JsonParser json = JsonInput.parse(row)) {
      boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
      walk(json, paths, EXACT);
      if (json.nextToken() != null) {
        return fault("holds more than one JSON value");
      }
      if (!isObject && paths.hasMembers() && paths.fields().isEmpty()) {
        return fault("is not a JSON object");
      }
    } catch (JsonProcessingException e) {
      return fault(
          "is not valid JSON (%s)"
              .formatted(e.getOriginalMessage().split(":|\\(|\\R", 2)[0].strip()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (FieldReader reader : required) {
      if (found[reader.field()] == 0) {
        return new Fault(
            reader,
            "The row has no value at the strict path. Leave out strict to get NULL instead.");
      }
    }
    return converter.add(fields, row, batch);
  }

  private Fault fault(String problem) {
    return new Fault(null, "The row %s %s.".formatted(TextConverter.quote(row.rowText()), problem));
  }

  /** Reads the value at the current token, to its last token. */
  private void walk(JsonParser json, @Nullable PathTree node, byte match) throws IOException {
    JsonToken token = json.currentToken();
    if (node == null) {
      json.skipChildren();
      return;
    }
    int start = token.isStructStart() && !node.fields().isEmpty() ? offset(json) : 0;
    if (token == JsonToken.START_OBJECT && node.hasMembers()) {
      walkMembers(json, node);
    } else if (token == JsonToken.START_ARRAY && node.hasElements()) {
      for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
        walk(json, node.element(index), EXACT);
      }
    } else {
      json.skipChildren();
    }
    for (int field : node.fields()) {
      if (found[field] < match) {
        found[field] = match;
        seen[field] = true;
        byte[] value =
            token.isStructStart()
                ? Arrays.copyOfRange(row.bytes(), start, offset(json) + 1)
                : scalar(json, table.columns().get(field).type().kind());
        fields.rewrite(field, value, value.length);
        if (token == JsonToken.VALUE_STRING) {
          fields.markQuoted(field);
        }
      }
    }
  }

  private void walkMembers(JsonParser json, PathTree node) throws IOException {
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      PathTree exact = node.member(key);
      PathTree member = exact != null ? exact : node.looseMember(key);
      if (watchesKeys && exact == null && (member == null || found[member.fields().get(0)] > 0)) {
        watchesKeys = false;
        doubts.raise(
            Doubt.UNKNOWN_COLUMN,
            row.line(),
            "%s has the key %s, which is not among the inferred columns and was left out. Declare the columns to read it."
                .formatted(row.place(), TextConverter.quote(key)));
      }
      walk(json, member, exact != null ? EXACT : LOOSE);
    }
  }

  private int offset(JsonParser json) {
    return row.rowStart() + (int) json.currentTokenLocation().getByteOffset();
  }

  private static byte[] scalar(JsonParser json, TypeKind kind) throws IOException {
    String text = json.currentToken() == JsonToken.VALUE_NULL ? "" : json.getText();
    if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT && kind.isNumeric()) {
      text = JsonNumbers.spell(text, kind);
    }
    byte[] bytes = text.getBytes(UTF_8);
    if (Bytes.contains(bytes, (byte) '?') && !new String(bytes, UTF_8).equals(text)) {
      throw new JsonParseException(json, "A string has half of a surrogate pair");
    }
    return bytes;
  }

  @Override
  public RowFinder row() {
    return row;
  }

  @Override
  public Fields fields() {
    return fields;
  }

  @Override
  public Optional<String> likelyCause(Fault fault) {
    FieldReader reader = fault.reader();
    if (reader == null) {
      return Optional.of("A JSON file holds one object to a line, or one array of objects.");
    }
    return reader.column().type().kind().isTemporal() && found[reader.field()] > 0
        ? Optional.of(table.format().dateAdvice())
        : Optional.empty();
  }

  @Override
  public Map<Integer, String> unseenColumns() {
    return readers.stream()
        .filter(reader -> !seen[reader.field()] && !table.format().inferredColumns())
        .collect(
            Collectors.toMap(
                FieldReader::index,
                reader ->
                    "has a value for column %s. Check its name or path."
                        .formatted(reader.column().name())));
  }
}
