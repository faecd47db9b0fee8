package dev.sluice.format.text;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.type.Column;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which field of one delimited file each column reads.
 *
 * @param readers in the order of the columns; those that the path fills have none
 * @param width how many fields a row should have
 * @param mostFields how many a header or a sample shows it to have at most: a wider row is misread
 * @param firstRowFields how many the first row of data has
 * @param absent by column index, what to say of a column that the header lacks
 */
record FileLayout(
    List<FieldReader> readers,
    int width,
    int mostFields,
    int firstRowFields,
    Map<Integer, String> absent) {
  private static final int NO_FIELD = Integer.MAX_VALUE;
  private static final int SHOWN_NAMES = 20;

  /** Binds columns to the names of a header row. */
  static FileLayout byName(TextTable table, TextFile file, List<String> header) {
    List<String> names = HeaderNames.of(header);
    Map<String, Integer> places = new HashMap<>();
    IntStream.range(0, names.size())
        .forEach(field -> places.put(HeaderNames.key(names.get(field)), field));
    List<FieldReader> readers =
        readers(
            table,
            file,
            index -> places.containsKey(HeaderNames.key(table.columns().get(index).name())),
            (name, place) -> places.getOrDefault(HeaderNames.key(name), NO_FIELD));
    int width = header.size();
    while (width > 0 && header.get(width - 1).isBlank()) {
      width--;
    }
    Map<Integer, String> absent = new TreeMap<>();
    for (FieldReader reader : readers) {
      if (reader.field() == NO_FIELD) {
        absent.put(
            reader.index(),
            "has a field for column %s: the header of %s names %s."
                .formatted(
                    reader.column().name(),
                    file.name(),
                    names.stream()
                        .limit(SHOWN_NAMES)
                        .map(TextConverter::quote)
                        .collect(Collectors.joining(", "))));
      } else {
        width = Math.max(width, reader.field() + 1);
      }
    }
    return new FileLayout(readers, width, width, header.size(), absent);
  }

  /** Binds columns to positions. The first row shows whether it repeats the folders' values. */
  static FileLayout byPosition(
      TextTable table, TextFile file, List<String> firstRow, int skippedNames) {
    boolean repeats = repeatsFolders(table, file, firstRow);
    List<FieldReader> readers = readers(table, file, index -> repeats, (name, place) -> place);
    int width = readers.stream().mapToInt(reader -> reader.field() + 1).max().orElse(0);
    int mostFields =
        table.format().inferredColumns()
            ? width
            : skippedNames >= Math.max(2, width) ? skippedNames : Fields.MOST;
    return new FileLayout(readers, width, mostFields, firstRow.size(), Map.of());
  }

  /**
   * The readers of all columns that are not filled from the path.
   *
   * @param holdsKey whether the file itself holds the column at an index, which a folder also gives
   * @param fieldOf the field of a column without an ordinal, by its name and its place
   */
  private static List<FieldReader> readers(
      TextTable table,
      TextFile file,
      IntPredicate holdsKey,
      ToIntBiFunction<String, Integer> fieldOf) {
    ValueReader values = new ValueReader(table.format());
    List<FieldReader> readers = new ArrayList<>();
    for (int index = 0; index < table.columns().size(); index++) {
      Column column = table.columns().get(index);
      ColumnOrigin origin = table.origins().get(index);
      if (origin instanceof ColumnOrigin.FromPath
          || (file.fromPath().containsKey(index) && !holdsKey.test(index))) {
        continue;
      }
      int field =
          origin instanceof ColumnOrigin.Ordinal ordinal
              ? ordinal.position() - 1
              : fieldOf.applyAsInt(fieldName(column, origin, table.format()), readers.size());
      readers.add(new FieldReader(column, index, field, table.format(), values));
    }
    return readers;
  }

  private static String fieldName(Column column, ColumnOrigin origin, TextFormat format) {
    if (origin instanceof ColumnOrigin.Nested path) {
      if (format.headerRow()
          && path.steps().size() == 1
          && path.steps().get(0) instanceof ColumnOrigin.Member member) {
        return member.name();
      }
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "Column %s has the path %s, but delimited text has only fields. Give its ordinal, or use FORMAT = 'JSON'."
              .formatted(column.name(), TextConverter.quote(path.written())));
    }
    return origin instanceof ColumnOrigin.Named named ? named.name() : column.name();
  }

  /** Some writers repeat a folder's value in the rows, and then every column is a field. */
  private static boolean repeatsFolders(TextTable table, TextFile file, List<String> row) {
    List<Integer> columns =
        IntStream.range(0, table.columns().size())
            .filter(index -> !(table.origins().get(index) instanceof ColumnOrigin.FromPath))
            .boxed()
            .toList();
    return row.size() >= columns.size()
        && (table.strict()
            || IntStream.range(0, columns.size())
                .allMatch(
                    field -> {
                      Optional<Object> value = file.fromPath().get(columns.get(field));
                      return !file.fromPath().containsKey(columns.get(field))
                          || spells(
                              row.get(field),
                              requireNonNull(value),
                              table.columns().get(columns.get(field)));
                    }));
  }

  private static boolean spells(String text, Optional<Object> value, Column column) {
    try {
      return value.isEmpty()
          ? text.isEmpty()
          : value.get().equals(TextConverter.convert(text, column.type()));
    } catch (SluiceException e) {
      return false;
    }
  }
}
