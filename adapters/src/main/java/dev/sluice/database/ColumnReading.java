package dev.sluice.database;

import dev.sluice.type.DataType;

/**
 * How one of a source's types is read.
 *
 * @param before goes before the quoted name in the expression to select, and {@code after} after it
 * @param exact see {@link RemoteColumn#exact}
 */
record ColumnReading(DataType type, String before, String after, boolean exact) {
  static ColumnReading of(DataType type) {
    return new ColumnReading(type, "", "", true);
  }

  static ColumnReading cast(DataType type, String remoteType) {
    return new ColumnReading(type, "CAST(", " AS " + remoteType + ")", true);
  }

  ColumnReading inexact() {
    return new ColumnReading(type, before, after, false);
  }

  RemoteColumn column(String name, String quotedName, boolean nullable) {
    return new RemoteColumn(name, type, nullable, quotedName, before + quotedName + after, exact);
  }
}
