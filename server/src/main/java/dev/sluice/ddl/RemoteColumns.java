package dev.sluice.ddl;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Database;
import dev.sluice.database.TableDescription;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Squares an external table's columns with those of the table in its relational source. */
final class RemoteColumns {
  private static final int MOST_LISTED = 20;

  private RemoteColumns() {}

  /** All of the source's columns, for a table that lists none. */
  static List<Column> inferred(TableDescription remote, Database database) {
    Map<String, String> spellings = new HashMap<>();
    for (Column column : remote.columns()) {
      String other = spellings.put(Columns.fold(column.name()), column.name());
      if (other != null) {
        throw new SluiceException(
            ErrorCode.AMBIGUOUS_COLUMN,
            "The columns %s and %s of %s differ only in case. Create an external table that lists its columns, with one of these two."
                .formatted(other, column.name(), remote.location()));
      }
    }
    if (remote.columns().isEmpty()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s has no columns. Add one in the source.".formatted(remote.location()));
    }
    return Columns.derived(remote.columns(), database);
  }

  /** Fails unless the source has this column, in a type that converts to the declared one. */
  static void check(Column declared, TableDescription remote) {
    Column found = find(declared.name(), remote);
    if (!Conversions.isPossible(found.type(), declared.type())) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "Column %s of %s is read as %s, which does not convert to %s. Declare it as %3$s."
              .formatted(found.name(), remote.location(), found.type(), declared.type()));
    }
  }

  private static Column find(String name, TableDescription remote) {
    List<Column> candidates =
        remote.columns().stream()
            .filter(column -> Columns.fold(column.name()).equals(Columns.fold(name)))
            .toList();
    if (candidates.isEmpty()) {
      throw new SluiceException(
          ErrorCode.COLUMN_NOT_FOUND,
          "There is no column %s in %s. Use one of: %s."
              .formatted(name, remote.location(), names(remote.columns())));
    }
    return candidates.stream()
        .filter(column -> candidates.size() == 1 || column.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.AMBIGUOUS_COLUMN,
                    "Column %s matches several of %s. Spell it as one of: %s."
                        .formatted(name, remote.location(), names(candidates))));
  }

  private static String names(List<Column> columns) {
    return columns.stream().limit(MOST_LISTED).map(Column::name).collect(joining(", "))
        + (columns.size() > MOST_LISTED
            ? " and %s more".formatted(columns.size() - MOST_LISTED)
            : "");
  }
}
