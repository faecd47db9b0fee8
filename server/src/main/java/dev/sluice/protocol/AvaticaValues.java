package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.session.Description;
import dev.sluice.session.Parameter;
import dev.sluice.type.DataType;
import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.TextForms;
import dev.sluice.wire.WireType;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Types and values in the forms that a stock client can read. It has no unsigned, zoned or UUID
 * type, and counts time in milliseconds.
 */
final class AvaticaValues {
  private static final int MILLI_DIGITS = 3;

  private AvaticaValues() {}

  static Meta.Signature signature(String sql, Description description) {
    List<ColumnMetaData> columns = new ArrayList<>();
    for (ColumnInfo column : Columns.of(description.columns())) {
      columns.add(column(columns.size(), column));
    }
    List<AvaticaParameter> parameters = new ArrayList<>();
    for (DataType declared : description.parameterTypes()) {
      ColumnInfo parameter = Columns.ofParameter(declared);
      WireType type = readableType(parameter.type());
      parameters.add(
          new AvaticaParameter(
              true,
              parameter.precision(),
              parameter.scale(),
              type.jdbcType(),
              type.sqlName(),
              type.objectClass().getName(),
              "?" + (parameters.size() + 1)));
    }
    return Meta.Signature.create(
        columns,
        sql,
        parameters,
        Meta.CursorFactory.LIST,
        columns.isEmpty() ? Meta.StatementType.OTHER_DDL : Meta.StatementType.SELECT);
  }

  private static ColumnMetaData column(int ordinal, ColumnInfo column) {
    WireType type = readableType(column.type());
    int jdbcType = type == WireType.BIT ? Types.BOOLEAN : type.jdbcType();
    // Avatica takes a time's precision for the digits of a second to show.
    boolean hasSeconds = jdbcType == Types.TIME || jdbcType == Types.TIMESTAMP;
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        column.isCaseSensitive(),
        /* searchable= */ true,
        type.isMoney(),
        column.isNullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        /* signed= */ true,
        column.displaySize(),
        column.label(),
        column.label(),
        column.origin().schema,
        hasSeconds ? Math.min(column.scale(), MILLI_DIGITS) : column.precision(),
        column.scale(),
        column.origin().table,
        column.origin().database,
        ColumnMetaData.scalar(jdbcType, type.sqlName(), representation(jdbcType)),
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        type.objectClass().getName());
  }

  private static WireType readableType(WireType type) {
    return switch (type) {
      case TINYINT -> WireType.SMALLINT;
      case DATETIMEOFFSET -> WireType.VARCHAR;
      default -> type;
    };
  }

  private static Rep representation(int jdbcType) {
    return switch (jdbcType) {
      case Types.BOOLEAN -> Rep.BOOLEAN;
      case Types.SMALLINT -> Rep.SHORT;
      case Types.INTEGER, Types.DATE, Types.TIME -> Rep.INTEGER;
      case Types.BIGINT, Types.TIMESTAMP -> Rep.LONG;
      case Types.DECIMAL -> Rep.NUMBER;
      case Types.REAL -> Rep.FLOAT;
      case Types.DOUBLE -> Rep.DOUBLE;
      case Types.BINARY, Types.VARBINARY -> Rep.BYTE_STRING;
      default -> Rep.STRING;
    };
  }

  static List<@Nullable Object> row(RowBatch batch, int row, List<ColumnInfo> columns) {
    List<@Nullable Object> cells = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = batch.column(i).get(row);
      cells.add(value == null ? null : cell(value, columns.get(i)));
    }
    return cells;
  }

  private static Object cell(Object value, ColumnInfo column) {
    return switch (column.type()) {
      case CHAR, NCHAR -> TextForms.pad((String) value, column.precision());
      case UNIQUEIDENTIFIER, DATETIMEOFFSET -> TextForms.of(value, column.scale());
      case DATE -> Integer.valueOf((int) ((LocalDate) value).toEpochDay());
      case TIME -> Integer.valueOf(((LocalTime) value).get(ChronoField.MILLI_OF_DAY));
      case SMALLDATETIME, DATETIME, DATETIME2 ->
          Long.valueOf(((LocalDateTime) value).toInstant(ZoneOffset.UTC).toEpochMilli());
      default -> value;
    };
  }

  /** Roughly what a row takes on the wire. */
  static long sizeOf(List<@Nullable Object> row) {
    long bytes = 0;
    for (Object cell : row) {
      bytes +=
          2 * Long.BYTES
              + (cell instanceof String text
                  ? text.length()
                  : cell instanceof byte[] binary ? binary.length : 0);
    }
    return bytes;
  }

  static Stream<List<Parameter>> batch(Service.ExecuteBatchRequest request) {
    if (!request.hasProtoUpdateBatches()) {
      return request.parameterValues.stream().map(AvaticaValues::parameters);
    }
    return request.getProtoUpdateBatches().stream()
        .map(
            entry ->
                parameters(
                    entry.getParameterValuesList().stream()
                        .map(
                            value -> value.getImplicitlyNull() ? null : TypedValue.fromProto(value))
                        .toList()));
  }

  static List<Parameter> parameters(@Nullable List<@Nullable TypedValue> values) {
    List<Parameter> parameters = new ArrayList<>();
    for (TypedValue value : values == null ? List.<TypedValue>of() : values) {
      int number = parameters.size() + 1;
      if (value == null) {
        throw new SluiceException(
            ErrorCode.WRONG_PARAMETERS, "Parameter " + number + " has no value. Set it first.");
      }
      parameters.add(Parameters.of(value.value == null ? null : parameter(value, number), number));
    }
    return parameters;
  }

  private static Object parameter(TypedValue typed, int number) {
    Object value = typed.value;
    return switch (typed.type) {
      case BOOLEAN, PRIMITIVE_BOOLEAN -> (Boolean) value;
      case BYTE, PRIMITIVE_BYTE, SHORT, PRIMITIVE_SHORT ->
          Short.valueOf(((Number) value).shortValue());
      case INTEGER, PRIMITIVE_INT -> Integer.valueOf(((Number) value).intValue());
      case LONG, PRIMITIVE_LONG -> Long.valueOf(((Number) value).longValue());
      case FLOAT, PRIMITIVE_FLOAT -> Float.valueOf(((Number) value).floatValue());
      case DOUBLE, PRIMITIVE_DOUBLE -> Double.valueOf(((Number) value).doubleValue());
      case NUMBER -> new BigDecimal(value.toString());
      case STRING, CHARACTER, PRIMITIVE_CHAR -> value.toString();
      case BYTE_STRING ->
          value instanceof byte[] bytes ? bytes : ((ByteString) typed.toLocal()).getBytes();
      case JAVA_SQL_DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
      case JAVA_SQL_TIME -> wallClock((Number) value).toLocalTime();
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> wallClock((Number) value);
      default ->
          throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "Parameter " + number + " is of type " + typed.type + ", which is not supported.");
    };
  }

  private static LocalDateTime wallClock(Number millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis.longValue()), ZoneOffset.UTC);
  }
}
