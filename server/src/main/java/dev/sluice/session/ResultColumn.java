package dev.sluice.session;

import com.google.common.collect.Streams;
import dev.sluice.sql.bind.BoundQuery;
import dev.sluice.type.Column;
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

  private static ResultColumn of(Column column, BoundQuery.Output output) {
    BoundQuery.Origin from = output.origin();
    return new ResultColumn(
        column,
        from == null
            ? null
            : new Origin(from.database(), from.schema(), from.table(), from.column()));
  }
}
