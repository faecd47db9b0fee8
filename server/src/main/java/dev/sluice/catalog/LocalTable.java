package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A table whose rows the engine keeps in the data folder.
 *
 * @param options those that cannot change a result, such as DISTRIBUTION, kept as written
 * @param revision how often the rows were copied to new storage, as a change of columns does
 */
public record LocalTable(
    Header header,
    List<Column> columns,
    Map<String, String> options,
    TableRules rules,
    int revision)
    implements Relation {
  /** No stored object has this id. */
  private static final int STAGED = 0;

  public LocalTable {
    columns = List.copyOf(columns);
    options = ImmutableMap.copyOf(options);
  }

  public LocalTable(Header header, List<Column> columns, Map<String, String> options) {
    this(header, columns, options, TableRules.NONE, 0);
  }

  @Override
  public Keys keys() {
    Keys.Primary primary =
        rules.indexes().stream()
            .filter(index -> index.kind() == IndexKind.PRIMARY_KEY)
            .map(index -> new Keys.Primary(index.name(), index.columns()))
            .findAny()
            .orElse(null);
    return new Keys(primary, rules.foreignKeys());
  }

  /** The place, from 0, of a column named in any case. */
  public int indexOf(Identifier column) {
    return IntStream.range(0, columns.size())
        .filter(index -> columns.get(index).name().equalsIgnoreCase(column.text()))
        .findFirst()
        .orElseThrow(
            () ->
                new SluiceException(
                        ErrorCode.COLUMN_NOT_FOUND,
                        "The table %s has no column '%s'.".formatted(name(), column.text()))
                    .at(column.position()));
  }

  /** The place, from 0, of a column that one of the rules names. */
  public int indexOf(String column) {
    return Lists.transform(columns, Column::name).indexOf(column);
  }

  /** Stands, in a plan, for the rows that the running statement has written to this table. */
  public LocalTable staged() {
    return new LocalTable(
        new Header(STAGED, header.parentId(), name(), header.created(), header.modified()),
        columns,
        options);
  }

  public boolean isStaged() {
    return id() == STAGED;
  }
}
