package dev.sluice.cli;

import dev.sluice.audit.Retention;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of {@code serve} about its log and its audit trail. */
final class MonitorOptions {
  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "error, warn (default), info for each login and request, or debug.")
  Logging.Threshold logLevel = Logging.Threshold.WARN;

  @Option(names = "--log-format", paramLabel = "FORMAT", description = "text (default) or json.")
  LogLine.Format logFormat = LogLine.Format.TEXT;

  @Option(
      names = "--audit-size",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The most disk for the audit trail. Default: 1GB.")
  long auditBytes = Retention.DEFAULT.bytes();

  @Option(
      names = "--audit-days",
      paramLabel = "DAYS",
      converter = LoadOptions.Positive.class,
      description = "How long the audit trail is kept. Default: ${DEFAULT-VALUE}.")
  int auditDays = (int) Retention.DEFAULT.age().toDays();

  Retention auditRetention() {
    return new Retention(auditBytes, Duration.ofDays(auditDays));
  }
}
