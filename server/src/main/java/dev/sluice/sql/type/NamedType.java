package dev.sluice.sql.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import java.nio.charset.Charset;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.AbstractSqlType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A T-SQL type that Calcite's own would blur with another, such as money or nvarchar. */
final class NamedType extends AbstractSqlType {
  private static final long serialVersionUID = 1L;

  private final transient DataType type;

  NamedType(SqlTypeName nearest, DataType type, boolean nullable) {
    super(nearest, nullable, null);
    this.type = type;
    computeDigest();
  }

  DataType dataType() {
    return type;
  }

  @Override
  public int getPrecision() {
    return type.kind().isTemporal() ? type.scale() : type.precision();
  }

  @Override
  public int getScale() {
    return type.kind().isNumeric() ? type.scale() : SCALE_NOT_SPECIFIED;
  }

  @Override
  public @Nullable Charset getCharset() {
    return type.kind().isText() ? UTF_8 : null;
  }

  @Override
  public @Nullable SqlCollation getCollation() {
    return type.kind().isText() ? SqlCollation.IMPLICIT : null;
  }

  @Override
  protected void generateTypeString(StringBuilder text, boolean withDetail) {
    text.append(type);
    Collation collation = type.collation();
    if (withDetail && collation != null) {
      text.append(" COLLATE ").append(collation.name());
    }
  }
}
