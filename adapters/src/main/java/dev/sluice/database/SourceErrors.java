package dev.sluice.database;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a driver's failure into one that names the source and holds no secret. */
final class SourceErrors {
  /** Starts the complaint of the check that a SQLite column is read through. */
  static final String SQLITE_MISFIT = "sluice: column ";

  private static final Pattern MISFIT =
      Pattern.compile("(?s)" + SQLITE_MISFIT + "(.* holds a value of type \\w+, not \\w+)");

  /** Numbers from products whose SQLSTATE says too little. */
  private static final Map<Integer, ErrorCode> MARIADB =
      Map.of(
          1044, ErrorCode.SOURCE_DENIED,
          1142, ErrorCode.SOURCE_DENIED,
          1143, ErrorCode.SOURCE_DENIED,
          1049, ErrorCode.SOURCE_NOT_FOUND);

  private static final Map<Integer, ErrorCode> SQL_SERVER =
      Map.of(
          220, ErrorCode.OVERFLOW,
          232, ErrorCode.OVERFLOW,
          517, ErrorCode.OVERFLOW,
          8115, ErrorCode.OVERFLOW,
          8134, ErrorCode.DIVISION_BY_ZERO,
          229, ErrorCode.SOURCE_DENIED,
          230, ErrorCode.SOURCE_DENIED,
          18456, ErrorCode.SOURCE_DENIED,
          208, ErrorCode.SOURCE_NOT_FOUND,
          4060, ErrorCode.SOURCE_NOT_FOUND);

  /** From Trino's StandardErrorCode and HiveErrorCode. It gives no SQLSTATE. */
  private static final Map<Integer, ErrorCode> TRINO =
      Map.of(
          4, ErrorCode.SOURCE_DENIED,
          8, ErrorCode.DIVISION_BY_ZERO,
          9, ErrorCode.OVERFLOW,
          19, ErrorCode.OVERFLOW,
          28, ErrorCode.SUBQUERY_ROWS,
          44, ErrorCode.SOURCE_NOT_FOUND,
          45, ErrorCode.SOURCE_NOT_FOUND,
          46, ErrorCode.SOURCE_NOT_FOUND,
          0x100_0004, ErrorCode.SOURCE_NOT_FOUND);

  /** Trino's numbers below this are for what is wrong with a query. */
  private static final int TRINO_FIRST_INTERNAL = 0x1_0000;

  /** Its user or its administrator cancelled the query, or its queue was full. */
  private static final Set<Integer> TRINO_STOPPED = Set.of(2, 3, 31, 38);

  private SourceErrors() {}

  static SluiceException translate(DatabaseSource source, SQLException failure) {
    String said = Strings.nullToEmpty(failure.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
    if (said.equals("Error fetching results")) {
      // All that Trino's driver says when it loses the coordinator.
      said += ": " + Throwables.getRootCause(failure);
    }
    String password = source.password();
    if (password != null && !password.isEmpty()) {
      said = said.replace(password, "***");
    }
    Matcher misfit = MISFIT.matcher(said);
    if (source.location().product() == Product.SQLITE && misfit.find()) {
      return new SluiceException(
          ErrorCode.CONVERSION,
          "%s: column %s. Correct the value, or read the table through a view that casts it."
              .formatted(source, misfit.group(1)));
    }
    ErrorCode code = classify(source.location().product(), failure, said);
    String what =
        switch (code) {
          case SOURCE_DENIED -> "refused access. Check its credential and that user's rights.";
          case SOURCE_UNAVAILABLE -> "is unavailable, or failed.";
          case OVERFLOW -> "met an arithmetic overflow.";
          case DIVISION_BY_ZERO -> "met a division by zero.";
          default -> "could not answer.";
        };
    // The cause is left out, since a driver's message may repeat the login.
    return new SluiceException(code, "%s %s It said: %s".formatted(source, what, said));
  }

  private static ErrorCode classify(Product product, SQLException failure, String said) {
    ErrorCode byNumber =
        switch (product) {
          case MYSQL, MARIADB -> MARIADB.get(failure.getErrorCode());
          case SQL_SERVER -> SQL_SERVER.get(failure.getErrorCode());
          case SQLITE -> said.contains("integer overflow") ? ErrorCode.OVERFLOW : null;
          case TRINO -> ofTrino(failure.getErrorCode(), said);
          case POSTGRESQL, OTHER -> null;
        };
    if (byNumber != null) {
      return byNumber;
    }
    String state = Strings.nullToEmpty(failure.getSQLState());
    return switch (state) {
      case "22003", "22008" -> ErrorCode.OVERFLOW;
      case "22012" -> ErrorCode.DIVISION_BY_ZERO;
      case "28000", "28P01", "42501" -> ErrorCode.SOURCE_DENIED;
      case "3D000", "42P01", "42S02" -> ErrorCode.SOURCE_NOT_FOUND;
      default -> state.startsWith("22") ? ErrorCode.CONVERSION : ErrorCode.SOURCE_UNAVAILABLE;
    };
  }

  private static @Nullable ErrorCode ofTrino(int number, String said) {
    if (number == 0) {
      // The number of the function fail(), and of the driver's own failures.
      if (said.contains(TrinoSql.OUT_OF_RANGE)) {
        return ErrorCode.OVERFLOW;
      }
      if (said.contains(TrinoSql.COMPUTES_OTHERWISE)) {
        return ErrorCode.NOT_SUPPORTED;
      }
      return said.contains("Authentication failed") ? ErrorCode.SOURCE_DENIED : null;
    }
    if (number == TRINO_FIRST_INTERNAL && said.endsWith("Decimal overflow")) {
      return ErrorCode.OVERFLOW;
    }
    boolean aboutQuery = number < TRINO_FIRST_INTERNAL && !TRINO_STOPPED.contains(number);
    return TRINO.getOrDefault(
        number, aboutQuery ? ErrorCode.NOT_SUPPORTED : ErrorCode.SOURCE_UNAVAILABLE);
  }
}
