package dev.sluice.driver;

import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.WireType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Results for what Sluice has none of, with the columns that JDBC names. Unmarked ones are text.
 */
final class EmptyResults {
  static final String PROCEDURES =
      "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS"
          + " PROCEDURE_TYPE:short SPECIFIC_NAME";
  static final String PROCEDURE_COLUMNS =
      "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:short"
          + " DATA_TYPE:int TYPE_NAME PRECISION:int LENGTH:int SCALE:short RADIX:short"
          + " NULLABLE:short REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int"
          + " CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SPECIFIC_NAME";
  static final String FUNCTION_COLUMNS =
      "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE:short"
          + " DATA_TYPE:int TYPE_NAME PRECISION:int LENGTH:int SCALE:short RADIX:short"
          + " NULLABLE:short REMARKS CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE"
          + " SPECIFIC_NAME";
  static final String TABLE_PRIVILEGES =
      "TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
  static final String COLUMN_PRIVILEGES =
      "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE" + " IS_GRANTABLE";
  static final String ROW_COLUMNS =
      "SCOPE:short COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:int"
          + " DECIMAL_DIGITS:short PSEUDO_COLUMN:short";
  static final String PSEUDO_COLUMNS =
      "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int COLUMN_SIZE:int"
          + " DECIMAL_DIGITS:int NUM_PREC_RADIX:int COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:int"
          + " IS_NULLABLE";
  static final String USER_TYPES =
      "TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE:int REMARKS BASE_TYPE:short";
  static final String SUPER_TYPES =
      "TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME";
  static final String SUPER_TABLES = "TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME";
  static final String ATTRIBUTES =
      "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE:int ATTR_TYPE_NAME ATTR_SIZE:int"
          + " DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS ATTR_DEF"
          + " SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int"
          + " IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:short";
  static final String CLIENT_INFO = "NAME MAX_LEN:int DEFAULT_VALUE DESCRIPTION";

  private EmptyResults() {}

  static ResultSet of(JdbcConnection connection, String columns) throws SQLException {
    connection.session().checkOpen();
    List<ColumnInfo> described =
        Arrays.stream(columns.split(" ")).map(EmptyResults::column).collect(Collectors.toList());
    return new JdbcResultSet(connection, null, described, RowSource.EMPTY);
  }

  private static ColumnInfo column(String declaration) {
    String name = declaration.split(":", -1)[0];
    if (declaration.endsWith(":short")) {
      return column(name, WireType.SMALLINT, 5);
    } else if (declaration.endsWith(":int")) {
      return column(name, WireType.INT, 10);
    }
    return column(name, WireType.NVARCHAR, 128);
  }

  private static ColumnInfo column(String name, WireType type, int precision) {
    return new ColumnInfo(name, type, precision, 0, true, false, ColumnInfo.Origin.NONE);
  }
}
