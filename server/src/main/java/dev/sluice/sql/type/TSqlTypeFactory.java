package dev.sluice.sql.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Converts between {@link DataType} and Calcite's types, losing nothing either way. */
public final class TSqlTypeFactory extends SqlTypeFactoryImpl {
  public static final TSqlTypeFactory INSTANCE = new TSqlTypeFactory();

  private TSqlTypeFactory() {
    super(new TSqlTypeSystem());
  }

  public RelDataType create(DataType type, boolean nullable) {
    return switch (type.kind()) {
      case BIT -> stock(SqlTypeName.BOOLEAN, nullable);
      case SMALLINT -> stock(SqlTypeName.SMALLINT, nullable);
      case INT -> stock(SqlTypeName.INTEGER, nullable);
      case BIGINT -> stock(SqlTypeName.BIGINT, nullable);
      case REAL -> stock(SqlTypeName.REAL, nullable);
      case FLOAT -> stock(SqlTypeName.DOUBLE, nullable);
      case DATE -> stock(SqlTypeName.DATE, nullable);
      case DECIMAL ->
          createTypeWithNullability(
              createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale()), nullable);
      case TINYINT -> named(SqlTypeName.SMALLINT, type, nullable);
      case SMALLMONEY, MONEY -> named(SqlTypeName.DECIMAL, type, nullable);
      case BINARY, VARBINARY -> named(SqlTypeName.VARBINARY, type, nullable);
      case CHAR, VARCHAR, NCHAR, NVARCHAR -> named(SqlTypeName.VARCHAR, type, nullable);
      case UNIQUEIDENTIFIER -> named(SqlTypeName.UUID, type, nullable);
      case TIME -> named(SqlTypeName.TIME, type, nullable);
      case SMALLDATETIME, DATETIME, DATETIME2 -> named(SqlTypeName.TIMESTAMP, type, nullable);
      case DATETIMEOFFSET -> named(SqlTypeName.TIMESTAMP_TZ, type, nullable);
    };
  }

  public RelDataType createRow(List<Column> columns) {
    return createStructType(
        columns.stream().map(column -> create(column.type(), column.nullable())).toList(),
        columns.stream().map(Column::name).toList());
  }

  /** The T-SQL type. That of a bare NULL is int. */
  public static DataType dataType(RelDataType type) {
    if (type instanceof NamedType named) {
      return named.dataType();
    }
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> DataType.BIT;
      case SMALLINT -> DataType.SMALLINT;
      case INTEGER, NULL -> DataType.INT;
      case BIGINT -> DataType.BIGINT;
      case REAL -> DataType.REAL;
      case DOUBLE -> DataType.FLOAT;
      case DATE -> DataType.DATE;
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      default -> throw new IllegalArgumentException("Not a T-SQL type: " + type);
    };
  }

  public static List<DataType> columnTypes(RelDataType row) {
    return row.getFieldList().stream().map(field -> dataType(field.getType())).toList();
  }

  @Override
  public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
    return type instanceof NamedType named
        ? create(named.dataType(), nullable)
        : super.createTypeWithNullability(type, nullable);
  }

  @Override
  public RelDataType enforceTypeWithNullability(RelDataType type, boolean nullable) {
    return type instanceof NamedType named
        ? create(named.dataType(), nullable)
        : super.enforceTypeWithNullability(type, nullable);
  }

  /** Our text types have one character set, and carry their own collation. */
  @Override
  public RelDataType createTypeWithCharsetAndCollation(
      RelDataType type, Charset charset, SqlCollation collation) {
    return type instanceof NamedType
        ? type
        : super.createTypeWithCharsetAndCollation(type, charset, collation);
  }

  /** The binder has converted whatever meets to one type, so only nullability is left to merge. */
  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    RelDataType first = types.get(0);
    return first.isStruct()
        ? super.leastRestrictive(types, rule)
        : createTypeWithNullability(first, types.stream().anyMatch(RelDataType::isNullable));
  }

  @Override
  public Charset getDefaultCharset() {
    return UTF_8;
  }

  private RelDataType stock(SqlTypeName name, boolean nullable) {
    return createTypeWithNullability(createSqlType(name), nullable);
  }

  private RelDataType named(SqlTypeName nearest, DataType type, boolean nullable) {
    return canonize(new NamedType(nearest, type, nullable));
  }
}
