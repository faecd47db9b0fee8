package dev.sluice.error;

/**
 * Every kind of failure, with the number and SQLSTATE that a client sees. Numbers below 60000 are
 * SQL Server's for the same fault. No state starts with 08: clients take that for a lost link.
 */
public enum ErrorCode {
  SYNTAX(102, "42000"),
  INVALID_QUERY(60001, "42000"),
  NOT_SUPPORTED(60002, "0A000"),
  LIMIT_EXCEEDED(60003, "54000"),
  COLUMN_NOT_FOUND(207, "42S22"),
  OBJECT_NOT_FOUND(208, "42S02"),
  AMBIGUOUS_COLUMN(209, "42702"),
  FUNCTION_NOT_FOUND(195, "42883"),
  TYPE_MISMATCH(206, "42804"),
  GROUPING(8120, "42803"),
  COLLATION_CONFLICT(468, "42P21"),
  WRONG_PARAMETERS(60004, "07001"),
  VARIABLE_NOT_FOUND(137, "42000"),
  PROCEDURE_NOT_FOUND(2812, "42883"),
  /** From THROW or RAISERROR. The script may choose a higher number. */
  RAISED(50000, "45000"),

  OBJECT_EXISTS(2714, "42S01"),
  OBJECT_IN_USE(3729, "2BP01"),
  INVALID_OPTION(60010, "42601"),
  MASTER_KEY(15581, "55000"),

  CONVERSION(245, "22018"),
  OVERFLOW(8115, "22003"),
  DIVISION_BY_ZERO(8134, "22012"),
  TEXT_TOO_LONG(2628, "22001"),
  INVALID_ARGUMENT(60020, "22023"),
  SUBQUERY_ROWS(512, "21000"),
  NULL_NOT_ALLOWED(515, "23000"),
  DUPLICATE_KEY(2627, "23000"),
  CHECK_FAILED(547, "23000"),
  MERGE_REPEATS_ROW(8672, "21000"),

  TRANSACTION_STATE(3902, "25000"),
  TRANSACTION_DOOMED(3930, "40000"),
  TRANSACTION_CONFLICT(3960, "40001"),

  SOURCE_UNAVAILABLE(60030, "HV00N"),
  SOURCE_DENIED(60031, "HV00R"),
  SOURCE_NOT_FOUND(60032, "HV00Q"),
  SOURCE_CHANGED(60033, "HV021"),
  BAD_FILE(60034, "HV000"),
  REJECT_LIMIT_EXCEEDED(60035, "22000"),

  LOGIN_FAILED(18456, "28000"),
  LOGIN_ENDED(18470, "08003"),
  PERMISSION_DENIED(229, "42501"),
  BAD_REQUEST(60040, "HY010"),
  CANCELLED(60041, "HY008"),
  TIMEOUT(60042, "HYT00"),
  OUT_OF_RESOURCES(701, "53000"),
  DATA_FOLDER(60043, "58030"),
  INTERNAL(60099, "XX000");

  private final int number;
  private final String sqlState;

  ErrorCode(int number, String sqlState) {
    this.number = number;
    this.sqlState = sqlState;
  }

  public int number() {
    return number;
  }

  public String sqlState() {
    return sqlState;
  }
}
