package dev.sluice.driver;

import dev.sluice.wire.Failure;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import org.jspecify.annotations.Nullable;

/** Makes every SQLException, of the subclass that JDBC gives its SQLSTATE. */
final class Errors {
  static final Failure CANCELLED = new Failure(60041, "HY008", "The statement was cancelled.");

  private Errors() {}

  static SQLException of(Failure failure) {
    return of(failure.message, failure.sqlState, failure.number);
  }

  static SQLException of(String message, String state) {
    return of(message, state, 0);
  }

  static SQLException of(String message, String state, Throwable cause) {
    SQLException error = of(message, state);
    error.initCause(cause);
    return error;
  }

  private static SQLException of(String message, String state, int number) {
    switch (state.substring(0, 2)) {
      case "08":
        return new SQLNonTransientConnectionException(message, state, number);
      case "0A":
        return new SQLFeatureNotSupportedException(message, state, number);
      case "22":
        return new SQLDataException(message, state, number);
      case "23":
        return new SQLIntegrityConstraintViolationException(message, state, number);
      case "28":
        return new SQLInvalidAuthorizationSpecException(message, state, number);
      case "40":
        return new SQLTransactionRollbackException(message, state, number);
      case "42":
        return new SQLSyntaxErrorException(message, state, number);
      default:
        return state.equals("HYT00")
            ? new SQLTimeoutException(message, state, number)
            : new SQLException(message, state, number);
    }
  }

  static SQLFeatureNotSupportedException unsupported(String feature) {
    return new SQLFeatureNotSupportedException(feature + " is not supported.", "0A000");
  }

  static SQLException invalid(String message) {
    return of(message, "HY024");
  }

  /** The call is not allowed in the object's present state. */
  static SQLException misuse(String message) {
    return of(message, "HY010");
  }

  static <T> T required(@Nullable T argument, String name) throws SQLException {
    if (argument == null) {
      throw of("The " + name + " must not be null.", "HY009");
    }
    return argument;
  }

  static void checkNotNegative(long argument, String name) throws SQLException {
    if (argument < 0) {
      throw invalid("The " + name + " must not be negative, but is " + argument + ".");
    }
  }

  static void checkIndex(int index, int count, String kind) throws SQLException {
    if (index < 1 || index > count) {
      throw of(
          "There is no " + kind + " " + index + ": they run from 1 to " + count + ".", "07009");
    }
  }
}
