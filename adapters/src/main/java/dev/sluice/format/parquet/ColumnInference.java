package dev.sluice.format.parquet;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of a table that declares none: all its files' columns, in types that hold them. */
public final class ColumnInference {
  /**
   * @param type null while the column has held only NULLs
   * @param file where the type was seen
   */
  private record Seen(String name, @Nullable DataType type, String file) {}

  private final boolean byPosition;
  private final Map<String, Seen> columns = new LinkedHashMap<>();
  private final Set<String> shapes = new HashSet<>();

  public ColumnInference(boolean byPosition) {
    this.byPosition = byPosition;
  }

  public void add(Footer footer) {
    String file = footer.file();
    if (!shapes.add(footer.schema().shape())) {
      return;
    }
    Set<String> names = new HashSet<>();
    for (ParquetColumn column : footer.schema().columns()) {
      String name = ColumnBinder.fold(column.name());
      if (!names.add(name)) {
        throw new SluiceException(
            ErrorCode.AMBIGUOUS_COLUMN,
            "%s has several columns named %s. Declare the table's columns."
                .formatted(file, column.name()));
      }
      DataType type = column.isAlwaysNull() ? null : column.requireType(file);
      columns.merge(
          byPosition ? Integer.toString(names.size()) : name,
          new Seen(column.name(), type, file),
          ColumnInference::merge);
    }
  }

  public List<Column> columns() {
    return columns.values().stream()
        .map(
            seen ->
                new Column(
                    seen.name(), Objects.requireNonNullElse(seen.type(), DataType.INT), true))
        .toList();
  }

  private static Seen merge(Seen first, Seen second) {
    if (second.type() == null || second.type().equals(first.type())) {
      return first;
    }
    DataType common = first.type() == null ? second.type() : common(first.type(), second.type());
    if (common == null) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "Column %s is %s in %s but %s in %s. Declare the table's columns, or narrow LOCATION."
              .formatted(first.name(), first.type(), first.file(), second.type(), second.file()));
    }
    return new Seen(first.name(), common, second.file());
  }

  /** A type that holds every value of two different ones, if there is one. */
  private static @Nullable DataType common(DataType first, DataType second) {
    DataType low = first.kind().compareTo(second.kind()) <= 0 ? first : second;
    DataType high = low.equals(first) ? second : first;
    if (low.kind().isInteger() && high.kind().isInteger()) {
      return high;
    }
    if (low.kind().isNumeric() && high.kind() == TypeKind.DECIMAL) {
      int scale = Math.max(low.scale(), high.scale());
      int digits = scale + Math.max(low.precision() - low.scale(), high.precision() - high.scale());
      return digits <= DataType.MAX_DIGITS ? DataType.decimal(digits, scale) : null;
    }
    boolean fitsFloat =
        low.kind().isFloating() || (low.kind().isInteger() && low.kind() != TypeKind.BIGINT);
    if (fitsFloat && high.kind().isFloating()) {
      return DataType.FLOAT;
    }
    if (low.kind().isBinary() && (high.kind().isBinary() || high.kind().isText())) {
      return DataType.sized(TypeKind.VARBINARY, DataType.MAX);
    }
    return low.kind() == TypeKind.DATE && high.kind() == TypeKind.DATETIME2 ? high : null;
  }
}
