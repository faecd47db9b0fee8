package dev.sluice.cluster;

import dev.sluice.database.TrinoSql;
import dev.sluice.format.parquet.ParquetColumn;
import dev.sluice.type.DataType;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;

/**
 * A Parquet column as a Hive table declares it.
 *
 * @param name in lower case
 * @param valueSql gives the values that the engine would read
 * @param type of those values
 */
record HiveColumn(String name, String hiveType, String valueSql, DataType type) {
  /** What any metastore takes, and all of them fold to lower case alike. */
  static final Pattern NAME = Pattern.compile("\\w+([ -]\\w+)*");

  private static final int MICROSECONDS = 6;

  /** Empty if Trino could read other values from it than the engine does. */
  static Optional<HiveColumn> of(ParquetColumn column) {
    DataType type = column.type();
    if (type == null || column.isNested() || column.isUnsigned()) {
      return Optional.empty();
    }
    String name = column.name().toLowerCase(Locale.ROOT);
    String quoted = TrinoSql.name(name);
    return switch (type.kind()) {
      case BIT ->
          Optional.of(new HiveColumn(name, "boolean", "CAST(" + quoted + " AS integer)", type));
      case DATETIME2 -> timestamp(name, column);
      // A half-precision float is stored as bytes.
      case REAL ->
          column.element().getType() == Type.FLOAT
              ? Optional.of(new HiveColumn(name, "real", quoted, type))
              : Optional.empty();
      default -> TrinoSql.type(type).map(hiveType -> new HiveColumn(name, hiveType, quoted, type));
    };
  }

  /**
   * Trino shifts an instant, and any INT96, by a zone that no client can learn. So an instant is
   * read as the number that is stored, and so are nanoseconds, to round them as the engine does.
   */
  private static Optional<HiveColumn> timestamp(String name, ParquetColumn column) {
    if (column.element().getType() != Type.INT64) {
      return Optional.empty();
    }
    String quoted = TrinoSql.name(name);
    LogicalType logical = column.element().getLogicalType();
    int digits = column.fractionDigits();
    if (logical != null && !logical.getTIMESTAMP().isIsAdjustedToUTC() && digits <= MICROSECONDS) {
      return Optional.of(new HiveColumn(name, "timestamp(6)", quoted, DataType.DATETIME2));
    }
    String number = "CAST(" + quoted + " AS decimal(20, 0))";
    String nanos =
        digits > MICROSECONDS
            ? "round(" + number + ", -3)"
            : number + " * 1" + "0".repeat(9 - digits);
    String value = "CAST(from_unixtime_nanos(" + nanos + ") AS timestamp(6))";
    return Optional.of(new HiveColumn(name, "bigint", value, DataType.DATETIME2));
  }

  String declaration() {
    return TrinoSql.name(name) + " " + hiveType;
  }
}
