package dev.sluice.cli;

import dev.sluice.admission.LoadLimits;
import dev.sluice.admission.LoadLimits.Quota;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that bound how much work a shared gateway takes on. */
final class LoadOptions {
  private static final String SHARE = "The same for one login. Default: three quarters of that.";

  @Option(
      names = "--max-running",
      paramLabel = "N",
      converter = Positive.class,
      description = "Statements at work; others wait. Default: ${DEFAULT-VALUE}.")
  int running = LoadLimits.DEFAULT.running().total();

  @Option(
      names = "--max-user-running",
      paramLabel = "N",
      converter = Positive.class,
      description = SHARE)
  @Nullable Integer userRunning;

  @Option(
      names = "--max-waiting",
      paramLabel = "N",
      converter = Positive.class,
      description = "Statements that wait; others are refused. Default: ${DEFAULT-VALUE}.")
  int waiting = LoadLimits.DEFAULT.waiting().total();

  @Option(
      names = "--max-user-waiting",
      paramLabel = "N",
      converter = Positive.class,
      description = SHARE)
  @Nullable Integer userWaiting;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      converter = Positive.class,
      description = "Open connections. Default: ${DEFAULT-VALUE}.")
  int connections = LoadLimits.DEFAULT.connections().total();

  @Option(
      names = "--max-user-connections",
      paramLabel = "N",
      converter = Positive.class,
      description = SHARE)
  @Nullable Integer userConnections;

  @Option(
      names = "--max-cursors",
      paramLabel = "N",
      converter = Positive.class,
      description = "Running scripts and open results. Default: ${DEFAULT-VALUE}.")
  int cursors = LoadLimits.DEFAULT.openRequests().total();

  @Option(
      names = "--max-user-cursors",
      paramLabel = "N",
      converter = Positive.class,
      description = SHARE)
  @Nullable Integer userCursors;

  @Option(
      names = "--queue-timeout",
      paramLabel = "SECONDS",
      converter = Positive.class,
      description = "How long a statement may wait to start. Default: ${DEFAULT-VALUE}.")
  int queueSeconds = (int) LoadLimits.DEFAULT.queueTimeout().toSeconds();

  @Option(
      names = "--stop-timeout",
      paramLabel = "SECONDS",
      converter = Positive.class,
      description = "How long work may go on after Ctrl-C or SIGTERM. Default: ${DEFAULT-VALUE}.")
  int stopSeconds = 20;

  LoadLimits limits() {
    return new LoadLimits(
        quota(running, userRunning),
        quota(waiting, userWaiting),
        Duration.ofSeconds(queueSeconds),
        quota(connections, userConnections),
        quota(cursors, userCursors));
  }

  private static Quota quota(int total, @Nullable Integer perUser) {
    return perUser == null ? Quota.leavingRoom(total) : new Quota(total, perUser);
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[1-9]\\d{0,8}")) {
        throw new TypeConversionException("'" + text + "' is not a whole number above 0.");
      }
      return Integer.valueOf(text);
    }
  }
}
