package dev.sluice.format.infer;

import static java.util.Objects.requireNonNull;

import dev.sluice.format.text.ValueReader;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The distinct values that a sample has in one column, and the type that holds them all. */
final class ColumnSample {
  static final DataType TEXT = DataType.varchar(DataType.MAX);

  /** Longer fractions are measurements, whose length varies, rather than amounts. */
  private static final int LONGEST_FIXED_SCALE = 4;

  private static final int SHORT_DECIMAL = 18;
  private static final int SPARE_DIGITS = 4;
  private static final List<DataType> MOMENTS =
      List.of(
          DataType.temporal(TypeKind.TIME, DataType.MAX_TIME_SCALE),
          DataType.DATE,
          DataType.DATETIME2,
          DataType.temporal(TypeKind.DATETIMEOFFSET, DataType.MAX_TIME_SCALE));

  private record Place(String file, long line) {}

  private final String name;
  private final Map<String, Place> values = new LinkedHashMap<>();
  private boolean mayBeNumber = true;
  private boolean mayBeMoment = true;

  ColumnSample(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  void add(String value, String file, long line) {
    if (!value.isEmpty()) {
      values.putIfAbsent(value, new Place(file, line));
    }
  }

  Set<String> values() {
    return values.keySet();
  }

  String placeOf(String value) {
    Place place = requireNonNull(values.get(value));
    return place.file() + " line " + place.line();
  }

  /** For JSON, which says what is a number. */
  void ruleOutNumbers() {
    mayBeNumber = false;
  }

  void ruleOutMoments() {
    mayBeMoment = false;
  }

  boolean mayBeNumber() {
    return mayBeNumber;
  }

  DataType type(ValueReader reader) {
    return momentType(reader).or(() -> numberType(reader)).orElse(TEXT);
  }

  Optional<DataType> momentType(ValueReader reader) {
    return mayBeMoment ? firstHolding(MOMENTS, reader) : Optional.empty();
  }

  Optional<DataType> numberType(ValueReader reader) {
    return mayBeNumber
        ? firstHolding(List.of(DataType.BIT, DataType.BIGINT), reader)
            .or(() -> firstHolding(fractionTypes(reader), reader))
        : Optional.empty();
  }

  private List<DataType> fractionTypes(ValueReader reader) {
    int whole = 0;
    int scale = 0;
    for (String value : values()) {
      String plain = reader.plainNumber(value).orElse("");
      int point = plain.contains(".") ? plain.indexOf('.') : plain.length();
      whole = Math.max(whole, point);
      scale = Math.max(scale, plain.length() - point - 1);
    }
    if (scale > DataType.MAX_DIGITS) {
      return List.of(DataType.FLOAT);
    }
    DataType decimal =
        DataType.decimal(
            whole + scale + SPARE_DIGITS <= SHORT_DECIMAL ? SHORT_DECIMAL : DataType.MAX_DIGITS,
            scale);
    return scale <= LONGEST_FIXED_SCALE
        ? List.of(decimal, DataType.FLOAT)
        : List.of(DataType.FLOAT, decimal);
  }

  private Optional<DataType> firstHolding(List<DataType> types, ValueReader reader) {
    return types.stream()
        .filter(
            type ->
                !values.isEmpty() && values().stream().allMatch(value -> reader.holds(type, value)))
        .findFirst();
  }
}
