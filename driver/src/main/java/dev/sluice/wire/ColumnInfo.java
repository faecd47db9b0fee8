package dev.sluice.wire;

import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** A column of a result, or a parameter, as JDBC describes it. */
public final class ColumnInfo {
  private final String label;
  private final WireType type;
  private final int declaredPrecision;
  private final int scale;
  private final boolean nullable;
  private final boolean caseSensitive;
  private final Origin origin;

  public ColumnInfo(
      String label,
      WireType type,
      int declaredPrecision,
      int scale,
      boolean nullable,
      boolean caseSensitive,
      Origin origin) {
    this.label = label;
    this.type = type;
    this.declaredPrecision = declaredPrecision;
    this.scale = scale;
    this.nullable = nullable;
    this.caseSensitive = caseSensitive;
    this.origin = origin;
  }

  public String label() {
    return label;
  }

  public WireType type() {
    return type;
  }

  int declaredPrecision() {
    return declaredPrecision;
  }

  /** Digits of a number, bytes of binary, and otherwise characters. */
  public int precision() {
    int fraction = scale == 0 ? 0 : 1 + scale;
    switch (type.jdbcType()) {
      case Types.DATE:
        return "yyyy-mm-dd".length();
      case Types.TIME:
        return "hh:mm:ss".length() + fraction;
      case Types.TIMESTAMP:
        return "yyyy-mm-dd hh:mm:ss".length() + fraction;
      case Types.TIMESTAMP_WITH_TIMEZONE:
        return "yyyy-mm-dd hh:mm:ss +hh:mm".length() + fraction;
      default:
        return type == WireType.UNIQUEIDENTIFIER ? 36 : declaredPrecision;
    }
  }

  /** The most characters that a value takes as text. */
  public int displaySize() {
    switch (type.jdbcType()) {
      case Types.BINARY:
      case Types.VARBINARY:
        return (int) Math.min(2L * declaredPrecision, Integer.MAX_VALUE);
      case Types.REAL:
        return "-1.23456789E-38".length();
      case Types.DOUBLE:
        return "-1.2345678901234567E-308".length();
      case Types.DECIMAL:
        return "-0.".length() + Math.max(declaredPrecision - 1, scale);
      default:
        return precision() + (type.isSigned() ? 1 : 0);
    }
  }

  public int scale() {
    return scale;
  }

  public boolean isNullable() {
    return nullable;
  }

  public boolean isCaseSensitive() {
    return caseSensitive;
  }

  public Origin origin() {
    return origin;
  }

  public static void writeAll(WireOutput out, List<ColumnInfo> columns) {
    out.writeInt(columns.size());
    for (ColumnInfo column : columns) {
      out.writeString(column.label).writeEnum(column.type);
      out.writeInt(column.declaredPrecision).writeInt(column.scale);
      out.writeBoolean(column.nullable).writeBoolean(column.caseSensitive);
      Origin origin = column.origin;
      out.writeString(origin.database).writeString(origin.schema).writeString(origin.table);
    }
  }

  public static List<ColumnInfo> readAll(WireInput in) {
    List<ColumnInfo> columns = new ArrayList<>();
    for (int left = in.readCount(); left > 0; left--) {
      columns.add(
          new ColumnInfo(
              in.readString(),
              in.readEnum(WireType.class),
              in.readInt(),
              in.readInt(),
              in.readBoolean(),
              in.readBoolean(),
              new Origin(in.readString(), in.readString(), in.readString())));
    }
    return List.copyOf(columns);
  }

  /** The table that a column's values come from unchanged. */
  public static final class Origin {
    /** JDBC names a missing table with empty strings. */
    public static final Origin NONE = new Origin("", "", "");

    public final String database;
    public final String schema;
    public final String table;

    public Origin(String database, String schema, String table) {
      this.database = database;
      this.schema = schema;
      this.table = table;
    }
  }
}
