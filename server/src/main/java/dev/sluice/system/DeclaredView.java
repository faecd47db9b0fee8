package dev.sluice.system;

import dev.sluice.catalog.Schema;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A system view, declared as a source of rows and, for each column, how a row gives its value. */
final class DeclaredView<T> implements SystemView {
  /** sysname. */
  static final DataType NAME = text(128);

  static final DataType TEXT = text(DataType.MAX);

  /** A column's value. Any whole number suits any integer type, and an Instant suits datetime. */
  interface Value<T> {
    @Nullable Object of(T row);
  }

  private record Field<T>(Column column, Value<T> value) {}

  private final String schema;
  private final String name;
  private final Function<SystemState, Stream<T>> source;
  private final List<Field<T>> fields;

  private DeclaredView(
      String schema, String name, Function<SystemState, Stream<T>> source, List<Field<T>> fields) {
    this.schema = schema;
    this.name = name;
    this.source = source;
    this.fields = fields;
  }

  static <T> DeclaredView<T> sys(String name, Function<SystemState, Stream<T>> source) {
    return new DeclaredView<>(Schema.SYS, name, source, List.of());
  }

  static <T> DeclaredView<T> standard(String name, Function<SystemState, Stream<T>> source) {
    return new DeclaredView<>(Schema.INFORMATION_SCHEMA, name, source, List.of());
  }

  static DataType text(int length) {
    return DataType.nvarchar(length).withCollation(Collation.CASE_BLIND);
  }

  DeclaredView<T> column(String columnName, DataType type, Value<T> value) {
    return with(new Column(columnName, type, false), value);
  }

  DeclaredView<T> nullable(String columnName, DataType type, Value<T> value) {
    return with(new Column(columnName, type, true), value);
  }

  /** Columns that clients expect and that have no meaning here: always NULL. */
  DeclaredView<T> nulls(DataType type, String... columnNames) {
    DeclaredView<T> view = this;
    for (String columnName : columnNames) {
      view = view.nullable(columnName, type, row -> null);
    }
    return view;
  }

  private DeclaredView<T> with(Column column, Value<T> value) {
    List<Field<T>> more =
        Stream.concat(fields.stream(), Stream.of(new Field<>(column, value))).toList();
    return new DeclaredView<>(schema, name, source, more);
  }

  @Override
  public String schema() {
    return schema;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  @Override
  public List<List<@Nullable Object>> rows(SystemState state) {
    return source.apply(state).map(this::row).toList();
  }

  List<@Nullable Object> row(T item) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (Field<T> field : fields) {
      Object value = field.value().of(item);
      values.add(value == null ? null : convert(value, field.column().type()));
    }
    return Collections.unmodifiableList(values);
  }

  Map<String, @Nullable Object> namedRow(T item) {
    Map<String, @Nullable Object> named = new HashMap<>();
    List<@Nullable Object> values = row(item);
    for (int i = 0; i < fields.size(); i++) {
      named.put(fields.get(i).column().name(), values.get(i));
    }
    return named;
  }

  private static Object convert(Object value, DataType type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT -> ((Number) value).shortValue();
      case INT -> ((Number) value).intValue();
      case BIGINT -> ((Number) value).longValue();
      case NVARCHAR -> value instanceof Enum<?> constant ? constant.name() : value.toString();
      case DATETIME ->
          LocalDateTime.ofInstant(((Instant) value).truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC);
      default -> value;
    };
  }
}
