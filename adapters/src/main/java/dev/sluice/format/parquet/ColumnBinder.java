package dev.sluice.format.parquet;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a table's declared columns in each of its files. */
public final class ColumnBinder {
  private static final int NAMES_SHOWN = 30;

  private final List<Column> declared;
  private final List<ColumnOrigin> origins;
  private final Map<Integer, StoredField> mapping;
  private final boolean byPosition;

  /** The mapping says, by index, how files name those columns that they name otherwise. */
  public ColumnBinder(
      List<Column> declared,
      List<ColumnOrigin> origins,
      Map<Integer, StoredField> mapping,
      boolean byPosition) {
    this.declared = declared;
    this.origins = origins;
    this.mapping = mapping;
    this.byPosition = byPosition;
  }

  /**
   * The declared columns that the file holds, by index.
   *
   * @param fromPath the columns to which the file's path or a log gives a value. The file may hold
   *     them too.
   */
  public Map<Integer, StoredColumn> bind(Footer footer, Set<Integer> fromPath) {
    List<ParquetColumn> stored = footer.schema().columns();
    ListMultimap<String, Integer> names =
        Multimaps.index(
            IntStream.range(0, stored.size()).boxed().toList(), i -> fold(stored.get(i).name()));
    long placed = origins.stream().filter(ColumnOrigin.Implied.class::isInstance).count();
    Map<Integer, StoredColumn> bound = new HashMap<>();
    int next = 0;
    for (int i = 0; i < declared.size(); i++) {
      ColumnOrigin origin = origins.get(i);
      StoredField mapped = mapping.get(i);
      String name = mapped == null ? nameOf(i) : mapped.physicalName();
      List<Integer> namesakes = names.get(fold(name));
      int position;
      if (origin instanceof ColumnOrigin.FromPath) {
        continue;
      } else if (mapped != null && mapped.id() != null) {
        position = Iterables.indexOf(stored, mapped::describes);
      } else if (!byPosition || !(origin instanceof ColumnOrigin.Implied)) {
        position = choose(footer.file(), name, namesakes, stored);
      } else if (fromPath.contains(i) && namesakes.isEmpty() && stored.size() != placed) {
        position = -1;
      } else {
        position = next < stored.size() ? next++ : -1;
      }
      Optional<StoredColumn> found =
          position < 0 ? Optional.empty() : follow(footer, position, origin, mapped);
      if (found.isPresent()) {
        requireReadable(footer.file(), declared.get(i), found.get());
        bound.put(i, found.get());
      } else if (origin instanceof ColumnOrigin.Nested path
          && path.strict()
          && !fromPath.contains(i)) {
        throw new SluiceException(
            ErrorCode.COLUMN_NOT_FOUND,
            "%s has nothing at the path '%s' of column %s. Correct the path, or make it lax to read NULL."
                .formatted(footer.file(), path.written(), declared.get(i).name()));
      }
    }
    return Map.copyOf(bound);
  }

  /** Whether it is an error that no file has the column. A lax path asks for NULL instead. */
  public boolean mustExist(int column) {
    return !(origins.get(column) instanceof ColumnOrigin.Nested
        || origins.get(column) instanceof ColumnOrigin.FromPath);
  }

  public SluiceException inNoFile(String table, int column, Footer sample) {
    List<ParquetColumn> stored = sample.schema().columns();
    String names =
        stored.stream()
            .limit(NAMES_SHOWN)
            .map(ParquetColumn::name)
            .collect(Collectors.joining(", "));
    return new SluiceException(
        ErrorCode.COLUMN_NOT_FOUND,
        "No file of %s has column %s%s. The columns of %s are: %s%s."
            .formatted(
                table,
                nameOf(column),
                byPosition ? ", which a HADOOP source finds by position" : "",
                sample.file(),
                names,
                stored.size() > NAMES_SHOWN ? " and more" : ""));
  }

  /** An ordinal means nothing in Parquet, and is passed over as Synapse does. */
  private String nameOf(int column) {
    if (origins.get(column) instanceof ColumnOrigin.Nested path) {
      if (!path.steps().isEmpty() && path.steps().get(0) instanceof ColumnOrigin.Member member) {
        return member.name();
      }
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "The path '%s' of column %s must begin with a Parquet column's name, as in '$.address.city'."
              .formatted(path.written(), declared.get(column).name()));
    }
    return origins.get(column) instanceof ColumnOrigin.Named named
        ? named.name()
        : declared.get(column).name();
  }

  /** Goes through structs as far as the path does. What is left of it is looked up in JSON text. */
  private static Optional<StoredColumn> follow(
      Footer footer, int position, ColumnOrigin origin, @Nullable StoredField mapped) {
    ParquetColumn column = footer.schema().columns().get(position);
    StoredField renaming = mapped != null && mapped.renamesWithin(column) ? mapped : null;
    if (!(origin instanceof ColumnOrigin.Nested path)) {
      return Optional.of(new StoredColumn(position, List.of(), column, null, renaming));
    }
    List<Integer> fields = new ArrayList<>();
    List<ColumnOrigin.Step> rest = path.steps().subList(1, path.steps().size());
    while (renaming == null
        && !rest.isEmpty()
        && column.isStruct()
        && rest.get(0) instanceof ColumnOrigin.Member member) {
      List<ParquetColumn> within = column.fields();
      List<Integer> namesakes =
          IntStream.range(0, within.size())
              .filter(i -> fold(within.get(i).name()).equals(fold(member.name())))
              .boxed()
              .toList();
      if (namesakes.isEmpty()) {
        return Optional.empty();
      }
      int field = choose(footer.file(), member.name(), namesakes, within);
      fields.add(field);
      column = within.get(field);
      rest = rest.subList(1, rest.size());
    }
    if (rest.isEmpty()) {
      return Optional.of(new StoredColumn(position, fields, column, null, renaming));
    }
    ColumnOrigin.Nested inJson = new ColumnOrigin.Nested(path.written(), rest, path.strict());
    return column.requireType(footer.file()).kind().isText()
        ? Optional.of(new StoredColumn(position, fields, column, inJson, renaming))
        : Optional.empty();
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

  private static void requireReadable(String file, Column column, StoredColumn found) {
    ParquetColumn stored = found.column();
    if (stored.isAlwaysNull() || found.inJson() != null) {
      return;
    }
    DataType type = stored.requireType(file);
    if (stored.isNested() ? !column.type().kind().isText() : !canRead(type, column.type().kind())) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "Column %s is declared %s, but column %s of %s is a Parquet %s. Declare it as %s, and CAST it in the query."
              .formatted(
                  column.name(), column.type(), stored.name(), file, stored.storage(), type));
    }
  }

  private static boolean canRead(DataType stored, TypeKind target) {
    return switch (stored.kind()) {
      case BIT, TINYINT, SMALLINT, INT, BIGINT -> target.isNumeric() || target == TypeKind.BIT;
      case DECIMAL -> target.isNumeric() && (stored.scale() == 0 || !target.isInteger());
      case REAL, FLOAT -> target.isFloating();
      case DATE, DATETIME2 -> target.isTemporal() && target != TypeKind.TIME;
      case BINARY, VARBINARY -> target.isBinary() || target.isText();
      case VARCHAR ->
          target.isText()
              || target.isBinary()
              || target == TypeKind.UNIQUEIDENTIFIER
              || target == TypeKind.DATETIMEOFFSET;
      case UNIQUEIDENTIFIER -> target == TypeKind.UNIQUEIDENTIFIER || target.isText();
      default -> target == stored.kind();
    };
  }
}
