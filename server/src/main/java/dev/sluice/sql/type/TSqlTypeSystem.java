package dev.sluice.sql.type;

import dev.sluice.type.DataType;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** Tells Calcite the limits of T-SQL's types, and what SUM returns. */
final class TSqlTypeSystem extends RelDataTypeSystemImpl {
  @Override
  public int getMaxPrecision(SqlTypeName typeName) {
    return switch (typeName) {
      case DECIMAL -> DataType.MAX_DIGITS;
      case TIME, TIMESTAMP, TIMESTAMP_TZ -> DataType.MAX_TIME_SCALE;
      case VARCHAR, VARBINARY -> DataType.MAX;
      default -> super.getMaxPrecision(typeName);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName typeName) {
    return typeName == SqlTypeName.DECIMAL ? DataType.MAX_DIGITS : super.getMaxScale(typeName);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
    DataType sum = TypeRules.sum(TSqlTypeFactory.dataType(argument));
    return TSqlTypeFactory.INSTANCE.create(sum, argument.isNullable());
  }
}
