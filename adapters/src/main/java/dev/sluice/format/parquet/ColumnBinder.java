package dev.sluice.format.parquet;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a table's declared columns in each of its files. */
public final class ColumnBinder {
  private static final int NAMES_SHOWN = 30;

  private final List<Column> declared;
  private final boolean byPosition;
  private final BitSet found = new BitSet();

  public ColumnBinder(List<Column> declared, boolean byPosition) {
    this.declared = declared;
    this.byPosition = byPosition;
  }

  /**
   * A source for each declared column. A column in the file wins over a folder of the same name.
   *
   * @param partition the values that the file's folders give, by index of the declared column
   */
  public List<ColumnSource> bind(
      String file, Footer footer, Map<Integer, Optional<Object>> partition) {
    List<ParquetColumn> stored = footer.columns();
    Map<String, List<Integer>> positions =
        IntStream.range(0, stored.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> fold(stored.get(i).name())));
    List<ColumnSource> sources = new ArrayList<>();
    int next = 0;
    for (int i = 0; i < declared.size(); i++) {
      Column column = declared.get(i);
      List<Integer> namesakes = positions.getOrDefault(fold(column.name()), List.of());
      int position;
      if (!byPosition) {
        position = choose(file, column.name(), namesakes, stored);
      } else if (partition.containsKey(i)
          && namesakes.isEmpty()
          && stored.size() != declared.size()) {
        position = -1;
      } else {
        position = next < stored.size() ? next++ : -1;
      }
      if (position >= 0 || partition.containsKey(i)) {
        found.set(i);
      }
      sources.add(
          position >= 0
              ? source(file, column, stored.get(position), position)
              : new ColumnSource.Constant(
                  partition.getOrDefault(i, Optional.empty()).orElse(null)));
    }
    return List.copyOf(sources);
  }

  /** Fails if a column was in none of the files bound, of which {@code sample} is one. */
  public void requireAllFound(String table, String file, Footer sample) {
    int missing = found.nextClearBit(0);
    if (missing < declared.size()) {
      String names =
          sample.columns().stream()
              .limit(NAMES_SHOWN)
              .map(ParquetColumn::name)
              .collect(Collectors.joining(", "));
      throw new SluiceException(
          ErrorCode.COLUMN_NOT_FOUND,
          "No file of %s has column %s%s. The columns of %s are: %s%s."
              .formatted(
                  table,
                  declared.get(missing).name(),
                  byPosition ? ", which a HADOOP source finds by position" : "",
                  file,
                  names,
                  sample.columns().size() > NAMES_SHOWN ? " and more" : ""));
    }
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static int choose(
      String file, String name, List<Integer> namesakes, List<ParquetColumn> stored) {
    if (namesakes.size() <= 1) {
      return namesakes.isEmpty() ? -1 : namesakes.get(0);
    }
    List<Integer> exact =
        namesakes.stream().filter(i -> stored.get(i).name().equals(name)).toList();
    if (exact.size() != 1) {
      throw new SluiceException(
          ErrorCode.AMBIGUOUS_COLUMN,
          "%s has several columns named %s. Declare one in exactly its spelling."
              .formatted(file, name));
    }
    return exact.get(0);
  }

  private static ColumnSource source(
      String file, Column column, ParquetColumn stored, int position) {
    if (stored.isAlwaysNull()) {
      return new ColumnSource.Constant(null);
    }
    DataType type = stored.requireType(file);
    boolean nested = stored.representation() == Representation.NESTED;
    if (nested ? !column.type().kind().isText() : !canRead(type, column.type().kind())) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "Column %s is declared %s, but column %s of %s is a Parquet %s. Declare it as %s, and CAST it in the query."
              .formatted(
                  column.name(), column.type(), stored.name(), file, stored.storage(), type));
    }
    return new ColumnSource.Stored(stored.name(), position, type, stored.representation());
  }

  private static boolean canRead(DataType stored, TypeKind target) {
    return switch (stored.kind()) {
      case BIT, TINYINT, SMALLINT, INT, BIGINT -> target.isNumeric() || target == TypeKind.BIT;
      case DECIMAL -> target.isNumeric() && (stored.scale() == 0 || !target.isInteger());
      case REAL, FLOAT -> target.isFloating();
      case DATE, DATETIME2 -> target.isTemporal() && target != TypeKind.TIME;
      case BINARY, VARBINARY -> target.isBinary() || target.isText();
      case VARCHAR -> target.isText() || target.isBinary() || target == TypeKind.UNIQUEIDENTIFIER;
      case UNIQUEIDENTIFIER -> target == TypeKind.UNIQUEIDENTIFIER || target.isText();
      default -> target == stored.kind();
    };
  }
}
