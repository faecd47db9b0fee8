package dev.sluice.ddl;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.ColumnDefinition;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * CREATE EXTERNAL TABLE AS SELECT, taken apart.
 *
 * @param table the ordinary definition of the table that will read the files
 * @param partition the columns that become folders, by index
 * @param sort the columns that order each folder's rows
 * @param interleaved whether that order is a Z-order
 * @param fileBytes the size at which a file is ended
 */
public record ExportDefinition(
    Definition.Create table,
    List<Integer> partition,
    List<Integer> sort,
    boolean interleaved,
    long fileBytes) {
  private static final String PARTITION_BY = "PARTITION_BY";
  private static final String ORDER_BY = "ORDER_BY";
  private static final String ZORDER_BY = "ZORDER_BY";
  private static final String FILE_SIZE = "FILE_SIZE_MB";
  private static final List<String> LAYOUT = List.of(PARTITION_BY, ORDER_BY, ZORDER_BY, FILE_SIZE);
  private static final int DEFAULT_MEGABYTES = 256;
  private static final int MOST_MEGABYTES = 4096;
  private static final int MOST_COLUMNS = 8;

  /** The columns are the query's, under the names that the table gives them. */
  public static ExportDefinition of(Statement.Export export, List<Column> columns) {
    Map<Boolean, List<Option>> isLayout =
        export.options().stream()
            .collect(Collectors.partitioningBy(option -> LAYOUT.contains(option.name().text())));
    Options options = new Options("EXTERNAL TABLE", requireNonNull(isLayout.get(true)), LAYOUT);
    if (options.has(ORDER_BY) && options.has(ZORDER_BY)) {
      throw options.error(ZORDER_BY, "Rows have one order. Keep ORDER_BY or ZORDER_BY.");
    }
    List<Integer> partition = listed(options, PARTITION_BY, columns);
    checkPartition(partition, columns, options);
    List<ColumnDefinition> definitions =
        columns.stream()
            .map(
                column ->
                    new ColumnDefinition(
                        new Identifier(column.name(), export.table().position()),
                        column.type(),
                        column.nullable()))
            .toList();
    return new ExportDefinition(
        new Definition.Create(
            ObjectKind.EXTERNAL_TABLE,
            export.table(),
            definitions,
            requireNonNull(isLayout.get(false))),
        partition,
        listed(options, options.has(ZORDER_BY) ? ZORDER_BY : ORDER_BY, columns),
        options.has(ZORDER_BY),
        (long) options.wholeNumber(FILE_SIZE, 1, MOST_MEGABYTES).orElse(DEFAULT_MEGABYTES) << 20);
  }

  private static List<Integer> listed(Options options, String name, List<Column> columns) {
    List<String> names = columns.stream().map(column -> Columns.fold(column.name())).toList();
    List<Integer> indexes = new ArrayList<>();
    for (Option entry : options.group(name).orElse(List.of())) {
      int index = names.indexOf(Columns.fold(entry.value()));
      if (index < 0) {
        throw new SluiceException(
                ErrorCode.COLUMN_NOT_FOUND,
                "%s names %s, which is not a column of the new table."
                    .formatted(name, entry.value()))
            .at(entry.name().position());
      }
      if (indexes.contains(index) || indexes.size() == MOST_COLUMNS) {
        throw options.error(
            name, "%s takes up to %s columns, each once.".formatted(name, MOST_COLUMNS));
      }
      indexes.add(index);
    }
    return List.copyOf(indexes);
  }

  private static void checkPartition(
      List<Integer> partition, List<Column> columns, Options options) {
    if (partition.size() == columns.size()) {
      throw options.error(
          PARTITION_BY, "PARTITION_BY must leave at least one column for the files.");
    }
    for (int index : partition) {
      Column column = columns.get(index);
      if (column.type().kind().isBinary() || column.type().kind().isFloating()) {
        throw options.error(
            PARTITION_BY,
            "Column %s is %s, which cannot name a folder. CAST it to text or an exact number."
                .formatted(column.name(), column.type()));
      }
    }
  }
}
