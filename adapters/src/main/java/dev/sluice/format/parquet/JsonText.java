package dev.sluice.format.parquet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.io.StringWriter;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.parquet.example.data.Group;
import org.jspecify.annotations.Nullable;

/** Writes the lists, maps and structs of parquet-java's rows as the engine writes its own. */
final class JsonText {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .build();

  private final IdentityHashMap<ParquetColumn, DataType> types = new IdentityHashMap<>();

  /** A field of a group, which is not NULL. The names, if given, replace those of its structs. */
  String of(Group group, int field, ParquetColumn column, @Nullable StoredField names)
      throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      field(json, group, field, column, names);
    }
    return text.toString();
  }

  private void field(
      JsonGenerator json, Group group, int field, ParquetColumn column, @Nullable StoredField names)
      throws IOException {
    int count = group.getFieldRepetitionCount(field);
    if (column.isRepeated()) {
      json.writeStartArray();
      for (int i = 0; i < count; i++) {
        value(json, group, field, i, column, names);
      }
      json.writeEndArray();
    } else if (count == 0) {
      json.writeNull();
    } else {
      value(json, group, field, 0, column, names);
    }
  }

  private void value(
      JsonGenerator json,
      Group parent,
      int field,
      int index,
      ParquetColumn column,
      @Nullable StoredField names)
      throws IOException {
    if (column.fields().isEmpty()) {
      Object value = single(parent, field, index, column);
      if (value instanceof Number || value instanceof Boolean) {
        json.writeObject(value);
      } else {
        json.writeString(text(value));
      }
    } else if (column.isMap()) {
      map(json, parent.getGroup(field, index), column.fields().get(0), names);
    } else if (column.isList()) {
      list(json, parent.getGroup(field, index), column, names);
    } else {
      struct(json, parent.getGroup(field, index), column.fields(), names);
    }
  }

  /**
   * In the older layout of the format's specification, the repeated field is itself the element.
   */
  private void list(
      JsonGenerator json, Group list, ParquetColumn column, @Nullable StoredField names)
      throws IOException {
    ParquetColumn repeated = column.fields().get(0);
    if (repeated.fields().size() != 1
        || repeated.fields().get(0).isRepeated()
        || repeated.name().equals("array")
        || repeated.name().equals(column.name() + "_tuple")) {
      field(json, list, 0, repeated, names);
      return;
    }
    json.writeStartArray();
    for (int i = 0; i < list.getFieldRepetitionCount(0); i++) {
      field(json, list.getGroup(0, i), 0, repeated.fields().get(0), names);
    }
    json.writeEndArray();
  }

  private void map(JsonGenerator json, Group map, ParquetColumn pairs, @Nullable StoredField names)
      throws IOException {
    ParquetColumn key = pairs.fields().get(0);
    json.writeStartObject();
    for (int i = 0; i < map.getFieldRepetitionCount(0); i++) {
      Group pair = map.getGroup(0, i);
      json.writeFieldName(key.isNested() ? of(pair, 0, key, names) : text(single(pair, 0, 0, key)));
      if (pairs.fields().size() == 1) {
        json.writeNull();
      } else {
        field(json, pair, 1, pairs.fields().get(1), names);
      }
    }
    json.writeEndObject();
  }

  private void struct(
      JsonGenerator json, Group struct, List<ParquetColumn> fields, @Nullable StoredField names)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < fields.size(); i++) {
      ParquetColumn field = fields.get(i);
      Optional<StoredField> renamed =
          names == null
              ? Optional.empty()
              : names.fields().stream().filter(each -> each.describes(field)).findFirst();
      // A field that the names lack was dropped from the table.
      if (names == null || renamed.isPresent()) {
        json.writeFieldName(renamed.map(StoredField::name).orElse(field.name()));
        field(json, struct, i, field, renamed.orElse(null));
      }
    }
    json.writeEndObject();
  }

  private Object single(Group group, int field, int index, ParquetColumn column) {
    DataType type = types.computeIfAbsent(column, first -> ParquetTypes.ofValues(column.element()));
    return RowValues.get(group, field, index, column.element(), type);
  }

  private static String text(Object value) {
    if (value instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + text(moment.toLocalTime());
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    if (!(value instanceof byte[] bytes)) {
      return value.toString();
    }
    StringBuilder text = new StringBuilder();
    for (byte each : bytes) {
      boolean plain = each >= ' ' && each <= '~' && "\\'\"".indexOf(each) < 0;
      text.append(plain ? Character.toString(each) : String.format(Locale.ROOT, "\\x%02X", each));
    }
    return text.toString();
  }
}
