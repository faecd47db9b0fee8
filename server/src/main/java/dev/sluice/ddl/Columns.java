package dev.sluice.ddl;

import dev.sluice.catalog.Database;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.ColumnDefinition;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The rules for the columns of every table and view. */
final class Columns {
  static final int MOST = 1024;

  private Columns() {}

  /** Columns that a user declared. Errors are placed at the column. */
  static List<Column> declared(List<ColumnDefinition> definitions, Database database) {
    Set<String> seen = new HashSet<>();
    List<Column> columns = new ArrayList<>();
    for (ColumnDefinition definition : definitions) {
      Column column =
          new Column(definition.name().text(), definition.type(), definition.nullable());
      try {
        columns.add(check(column, seen, database));
      } catch (SluiceException e) {
        throw e.at(definition.name().position());
      }
    }
    return columns;
  }

  /** Columns that come from a query or a file. */
  static List<Column> derived(List<Column> columns, Database database) {
    Set<String> seen = new HashSet<>();
    return columns.stream().map(column -> check(column, seen, database)).toList();
  }

  private static Column check(Column column, Set<String> seen, Database database) {
    int number = seen.size() + 1;
    if (number > MOST) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A table or view has at most %s columns. List fewer.".formatted(MOST));
    }
    if (column.name().isEmpty()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY, "Column %s has no name. Give it one.".formatted(number));
    }
    Names.requireValid(column.name(), "The name of column " + number);
    if (!seen.add(fold(column.name()))) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "There are two columns named %s. Rename one.".formatted(column.name()));
    }
    DataType type = column.type();
    return type.kind().isText() && type.collation() == null
        ? new Column(column.name(), type.withCollation(database.collation()), column.nullable())
        : column;
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
