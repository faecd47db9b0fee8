package dev.sluice.store;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One try of a request failed. A client library's messages may quote a signed URL, so this keeps
 * neither them nor the cause.
 */
final class StoreFault extends RuntimeException {
  static final int NO_ANSWER = 0;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int PRECONDITION_FAILED = 412;
  static final int RANGE_NOT_SATISFIABLE = 416;

  private static final long serialVersionUID = 1L;
  private static final Set<Integer> PASSING = Set.of(NO_ANSWER, 408, 429, 500, 502, 503, 504);

  /** S3 sends these with statuses that otherwise mean a lasting failure, or even success. */
  private static final Set<String> PASSING_CODES =
      Set.of("RequestTimeout", "InternalError", "SlowDown");

  private static final int LONGEST_CODE = 60;

  private final int status;
  private final String code;
  private final Duration retryAfter;

  /** {@code code} is the store's name for the error, and {@code retryAfter} its header. */
  StoreFault(int status, @Nullable String code, @Nullable String retryAfter) {
    this.status = status;
    this.code =
        code != null
                && code.length() <= LONGEST_CODE
                && CharMatcher.anyOf("=&%/:").matchesNoneOf(code)
            ? code
            : "";
    this.retryAfter = retryAfter == null ? Duration.ZERO : pause(retryAfter.strip());
  }

  static StoreFault noAnswer(Throwable failure) {
    return new StoreFault(
        NO_ANSWER, Throwables.getRootCause(failure).getClass().getSimpleName(), null);
  }

  private static Duration pause(String header) {
    Integer seconds = Ints.tryParse(header);
    try {
      return seconds != null
          ? Duration.ofSeconds(seconds)
          : Duration.between(
              Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }

  int status() {
    return status;
  }

  String code() {
    return code;
  }

  Duration retryAfter() {
    return retryAfter;
  }

  boolean mayPass() {
    return PASSING.contains(status) || PASSING_CODES.contains(code);
  }

  @Override
  public String getMessage() {
    return status == NO_ANSWER ? code : ("HTTP " + status + " " + code).strip();
  }
}
