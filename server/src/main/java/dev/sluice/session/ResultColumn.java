package dev.sluice.session;

import com.google.common.collect.Streams;
import dev.sluice.sql.bind.BoundQuery;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result. An expression without an alias has an empty name.
 *
 * @param origin null unless the values come unchanged from a table's column
 */
public record ResultColumn(Column column, @Nullable Origin origin) {
  public record Origin(String database, String schema, String table, String column) {}

  static List<ResultColumn> of(BoundQuery query) {
    return Streams.zip(query.columns().stream(), query.outputs().stream(), ResultColumn::of)
        .toList();
  }

  /** Gives text that has no collation of its own, such as a literal, the one it compares by. */
  static List<ResultColumn> collated(List<ResultColumn> columns, Collation fallback) {
    return columns.stream().map(column -> column.collated(fallback)).toList();
  }

  private ResultColumn collated(Collation fallback) {
    DataType type = column.type();
    return type.kind().isText() && type.collation() == null
        ? new ResultColumn(
            new Column(column.name(), type.withCollation(fallback), column.nullable()), origin)
        : this;
  }

  private static ResultColumn of(Column column, BoundQuery.Output output) {
    BoundQuery.Origin from = output.origin();
    return new ResultColumn(
        column,
        from == null
            ? null
            : new Origin(from.database(), from.schema(), from.table(), from.column()));
  }
}
