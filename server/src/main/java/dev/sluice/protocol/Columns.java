package dev.sluice.protocol;

import dev.sluice.session.ResultColumn;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.WireType;
import java.util.List;

/** Describes the server's columns in the wire's terms. */
final class Columns {
  private Columns() {}

  static List<ColumnInfo> of(List<ResultColumn> columns) {
    return columns.stream().map(Columns::of).toList();
  }

  static ColumnInfo ofParameter(DataType type) {
    return of(new ResultColumn(new Column("", type, true), null));
  }

  private static ColumnInfo of(ResultColumn result) {
    DataType type = result.column().type();
    Collation collation = type.collation();
    ResultColumn.Origin origin = result.origin();
    return new ColumnInfo(
        result.column().name(),
        WireType.valueOf(type.kind().name()),
        type.precision(),
        type.scale(),
        result.column().nullable(),
        type.kind().isText() && (collation == null || !collation.ignoresCase()),
        origin == null
            ? ColumnInfo.Origin.NONE
            : new ColumnInfo.Origin(origin.database(), origin.schema(), origin.table()));
  }
}
