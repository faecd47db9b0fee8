package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.NamedTable.PathColumn;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file table in a FROM clause.
 *
 * @param table without the hidden columns
 * @param hidden the last columns of its scan, which {@code *} leaves out
 * @param underSource whether paths are counted from a data source, and are not full URLs
 */
record FileMention(
    NamedTable.Content table,
    List<PathColumn> hidden,
    List<String> locations,
    boolean underSource,
    PathColumns wants) {
  private static final Pattern WILDCARD = Pattern.compile("\\*+");

  static FileMention of(
      NamedTable.Content table, List<String> locations, boolean underSource, Binding binding) {
    PathColumns wants = binding.pathColumns();
    return new FileMention(table, wants.of(table), locations, underSource, wants);
  }

  /** What the scan reads: the table, and then the hidden columns. */
  NamedTable.Content leaf() {
    return table instanceof NamedTable.Files files
        ? new NamedTable.Files(
            PathColumn.addTo(files.table(), hidden), files.dataSourceId(), files.credentialId())
        : new NamedTable.Stored(((NamedTable.Stored) table).relation(), hidden);
  }

  /** The column's place among the hidden ones, or -1 until the statement is bound again. */
  int want(PathColumn column) {
    wants.want(table, column);
    return hidden.indexOf(column);
  }

  Optional<PathColumn> partitionKey(String name) {
    return wants.partitionKeys(table).stream()
        .filter(key -> key.name().equalsIgnoreCase(name))
        .findFirst()
        .map(key -> new PathColumn(key, ColumnOrigin.IMPLIED));
  }

  static PathColumn fileName() {
    return function("filename()", new ColumnOrigin.FileName());
  }

  PathColumn filePath() {
    return function("filepath()", new ColumnOrigin.FilePath(underSource));
  }

  PathColumn wildcard(long number) {
    long count =
        locations.stream()
            .mapToLong(location -> WILDCARD.matcher(location).results().count())
            .min()
            .orElseThrow();
    if (number < 1 || number > count) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "filepath(%s) names no wildcard: they are counted from 1, and the path has %s."
              .formatted(number, count));
    }
    return function("filepath(" + number + ")", new ColumnOrigin.Wildcard((int) number));
  }

  private static PathColumn function(String name, ColumnOrigin.FromPath origin) {
    return new PathColumn(new Column(name, ColumnOrigin.FromPath.TYPE, true), origin);
  }
}
