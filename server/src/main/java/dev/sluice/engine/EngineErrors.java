package dev.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Operation;
import java.sql.SQLException;
import java.util.Base64;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the engine's failures into ours, and carries ours through the engine. */
public final class EngineErrors {
  private static final Pattern CARRIED =
      Pattern.compile("^[\\w ]*Error: [\\w.$]*Carrier: ([A-Z_]+) ([A-Za-z0-9+/=]*)");
  private static final Pattern ENGINE_TYPE =
      Pattern.compile("\\b(UINT8|INT16|INT32|INT64|INT128|DOUBLE|FLOAT)\\b");
  private static final ImmutableMap<String, String> TYPE_NAMES =
      ImmutableMap.of(
          "UINT8",
          "tinyint",
          "INT16",
          "smallint",
          "INT32",
          "int",
          "INT64",
          "bigint",
          "INT128",
          "decimal",
          "DOUBLE",
          "float",
          "FLOAT",
          "real");

  private static final String REOPENED =
      "The engine had to open its database again, as after a full disk, and undid what was not committed. Run the statement or transaction again.";

  /** The first whose pattern is found applies. A {@code %s} takes the engine's own words. */
  private static final ImmutableList<Rule> RULES =
      ImmutableList.of(
          new Rule(
              "^FATAL Error: Failed: database has been invalidated",
              ErrorCode.OUT_OF_RESOURCES,
              REOPENED),
          new Rule("^INTERRUPT Error", ErrorCode.CANCELLED, "The statement was cancelled."),
          new Rule(
              "^Invalid Input Error: Division by zero",
              ErrorCode.DIVISION_BY_ZERO,
              Operation.DIVISION_BY_ZERO),
          new Rule(
              "^Invalid Input Error: More than one row",
              ErrorCode.SUBQUERY_ROWS,
              "A subquery that stands for one value returned more than one row. Add TOP 1 or an aggregate."),
          new Rule(
              "^Conversion Error: (Date|Timestamp|Could not convert Timestamp)",
              ErrorCode.OVERFLOW,
              "A date is not valid: %s"),
          new Rule(
              "^Out of Range Error: Overflow|^Conversion Error: .*(out of range|Could not cast value|Failed to cast decimal)",
              ErrorCode.OVERFLOW,
              "Arithmetic overflow (%s). CAST to a wider type."),
          new Rule("^Conversion Error", ErrorCode.CONVERSION, "A value does not convert: %s"),
          new Rule(
              "No space left on device|Disk quota exceeded|File too large",
              ErrorCode.OUT_OF_RESOURCES,
              "The disk of the gateway's data folder is full. Free some space, and run the statement again."),
          new Rule(
              "^Out of Memory Error: failed to offload",
              ErrorCode.OUT_OF_RESOURCES,
              "The statement outgrew the engine's memory, and then its spill space. Make it read less, or start the gateway with more --memory or --spill-size."),
          new Rule(
              "^Out of Memory Error",
              ErrorCode.OUT_OF_RESOURCES,
              "The statement ran out of memory (%s). Run it when less else does, or start the gateway with more --memory."),
          new Rule(
              "^TransactionContext Error|^Catalog Error: Table with name t[\\d_]+ does not exist",
              ErrorCode.TRANSACTION_CONFLICT,
              "Another transaction changed or dropped a table that this one uses. Run it again."),
          new Rule(
              "^Parser Error: Max expression depth|^Binder Error: Max(imum)? (expression|recursion) depth",
              ErrorCode.LIMIT_EXCEEDED,
              "The statement nests too deeply. Split it up."),
          new Rule(
              "^IO Error|^Invalid Error|^[\\w ]*Error: .*([Pp]arquet|read file)",
              ErrorCode.BAD_FILE,
              "A file cannot be read: %s"),
          new Rule(
              "^Out of Range Error|^Invalid Input Error: (?!java|dev\\.|org\\.)",
              ErrorCode.INVALID_ARGUMENT,
              "A function was given a value that it does not take: %s"));

  private record Rule(Pattern pattern, ErrorCode code, String message) {
    Rule(String pattern, ErrorCode code, String message) {
      this(Pattern.compile(pattern), code, message);
    }
  }

  /** The engine keeps only the text of an exception from a callback. */
  private static final class Carrier extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Carrier(SluiceException failure) {
      super(
          failure.code()
              + " "
              + Base64.getEncoder().encodeToString(failure.problem().getBytes(UTF_8)),
          null,
          false,
          false);
    }
  }

  private EngineErrors() {}

  /** Runs a callback, so that {@link #translate} can restore its failure. */
  static <T> T carried(Supplier<T> callback) {
    try {
      return callback.get();
    } catch (SluiceException e) {
      throw new Carrier(e);
    } catch (OutOfMemoryError e) {
      throw new Carrier(outOfHeap());
    }
  }

  public static SluiceException outOfHeap() {
    return new SluiceException(
        ErrorCode.OUT_OF_RESOURCES,
        "The statement ran out of Java heap. Use shorter values, or start the gateway with a larger -Xmx.");
  }

  static SluiceException reopened() {
    return new SluiceException(ErrorCode.OUT_OF_RESOURCES, REOPENED);
  }

  /** Whether the engine refuses all further work on this opening of its database. */
  static boolean isFatal(Exception failure) {
    return failure instanceof SQLException
        && String.valueOf(failure.getMessage()).startsWith("FATAL Error");
  }

  /** Whether a COMMIT took effect, and only the checkpoint after it failed. */
  static boolean cameAfterCommit(SluiceException failure) {
    return failure.getCause() instanceof SQLException cause
        && String.valueOf(cause.getMessage())
            .startsWith("FATAL Error: Transaction COMMIT succeeded and is durable");
  }

  static SluiceException translate(Exception failure) {
    if (failure instanceof SluiceException own) {
      return own;
    }
    // Lines after the first show the SQL that we printed, which the user did not write.
    String message = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    Matcher carried = CARRIED.matcher(message);
    if (carried.find()) {
      return new SluiceException(
          ErrorCode.valueOf(carried.group(1)),
          new String(Base64.getDecoder().decode(carried.group(2)), UTF_8));
    }
    String detail =
        ENGINE_TYPE
            .matcher(
                message
                    .replaceFirst("^[\\w ]*Error: ", "")
                    .replaceFirst(" when casting from source column.*", ""))
            .replaceAll(type -> requireNonNull(TYPE_NAMES.get(type.group())));
    return RULES.stream()
        .filter(rule -> rule.pattern().matcher(message).find())
        .findFirst()
        .map(
            rule -> new SluiceException(rule.code(), rule.message().replace("%s", detail), failure))
        .orElseGet(
            () -> new SluiceException(ErrorCode.INTERNAL, "The engine failed: " + detail, failure));
  }
}
