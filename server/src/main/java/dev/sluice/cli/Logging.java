package dev.sluice.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.charset.StandardCharsets;
import org.slf4j.LoggerFactory;

/**
 * Sends the log to standard error: Sluice's own lines from a chosen level on, and libraries'
 * errors. Logback finds this class as a service, which spares it parsing XML at each start.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  /** The least that is logged. */
  enum Threshold {
    ERROR,
    WARN,
    INFO,
    DEBUG
  }

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    configure(loggers, Threshold.WARN, LogLine.Format.TEXT);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  static void use(Threshold threshold, LogLine.Format format) {
    configure((LoggerContext) LoggerFactory.getILoggerFactory(), threshold, format);
  }

  private static void configure(LoggerContext loggers, Threshold threshold, LogLine.Format format) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(loggers);
    encoder.setCharset(StandardCharsets.UTF_8);
    encoder.setLayout(new LogLine(format));
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(loggers);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();

    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(appender);
    root.setLevel(Level.ERROR);
    loggers.getLogger("dev.sluice").setLevel(Level.valueOf(threshold.name()));
    // The Azure client logs, with their addresses, the failures that it also throws.
    loggers.getLogger("com.azure").setLevel(Level.OFF);
  }
}
