package dev.sluice.session;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.RejectedRow;
import dev.sluice.system.RequestRecord;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a statement may tell of its troubles if it reads rows or columns that its user may not.
 * Files and sources are read before a policy filters their rows, so any message about a value, a
 * line or a file might be about a hidden one. The gateway's log gets what is withheld.
 */
final class Concealment {
  private static final Logger LOG = LoggerFactory.getLogger(Concealment.class);
  static final String WITHHELD =
      "The details are withheld, since the statement reads data that a security policy or your permissions hide.";

  /** Their messages never quote data. */
  private static final ImmutableSet<ErrorCode> HARMLESS =
      Sets.immutableEnumSet(
          ErrorCode.INVALID_QUERY,
          ErrorCode.OBJECT_EXISTS,
          ErrorCode.MASTER_KEY,
          ErrorCode.DIVISION_BY_ZERO,
          ErrorCode.SUBQUERY_ROWS,
          ErrorCode.NULL_NOT_ALLOWED,
          ErrorCode.CHECK_FAILED,
          ErrorCode.MERGE_REPEATS_ROW,
          ErrorCode.TRANSACTION_STATE,
          ErrorCode.TRANSACTION_DOOMED,
          ErrorCode.TRANSACTION_CONFLICT,
          ErrorCode.PERMISSION_DENIED,
          ErrorCode.BAD_REQUEST,
          ErrorCode.CANCELLED,
          ErrorCode.TIMEOUT,
          ErrorCode.OUT_OF_RESOURCES);

  private Concealment() {}

  static SluiceException of(SluiceException failure, RequestRecord request) {
    if (!request.concealsRows()
        || HARMLESS.contains(failure.code())
        || failure.problem().contains(WITHHELD)) {
      return failure;
    }
    String kind = failure.code().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return new SluiceException(
        failure.code(),
        "The statement failed (%s). %s".formatted(kind, logged(failure.problem(), request)),
        failure);
  }

  static Warning of(Warning warning, RequestRecord request) {
    return request.concealsRows()
        ? new Warning(
            warning.sqlState(),
            "A file has rejected or doubtful rows. " + logged(warning.message(), request))
        : warning;
  }

  static RejectedRow of(RejectedRow row, RequestRecord request) {
    return request.concealsRows()
        ? new RejectedRow(row.table(), "", 0, null, null, WITHHELD, "")
        : row;
  }

  private static String logged(String details, RequestRecord request) {
    LOG.warn("Request {}: {}", request.id(), details);
    return "%s The gateway's log has them, under %s.".formatted(WITHHELD, request.id());
  }
}
