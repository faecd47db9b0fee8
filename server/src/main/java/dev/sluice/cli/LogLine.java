package dev.sluice.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;

/** A log event as flat fields. Values are escaped, so that no user's text can forge a line. */
final class LogLine extends LayoutBase<ILoggingEvent> {
  /** How the fields are written. */
  enum Format {
    TEXT,
    JSON
  }

  private final Format format;

  LogLine(Format format) {
    this.format = format;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    ObjectNode fields =
        JsonNodeFactory.instance.objectNode().put("message", event.getFormattedMessage());
    event.getMDCPropertyMap().forEach(fields::put);
    if (event.getKeyValuePairs() != null) {
      event.getKeyValuePairs().stream()
          .filter(pair -> pair.value != null)
          .forEach(pair -> fields.putPOJO(pair.key, pair.value));
    }
    String stack =
        event.getThrowableProxy() == null
            ? ""
            : ThrowableProxyUtil.asString(event.getThrowableProxy());
    return format == Format.JSON ? json(event, fields, stack) : text(event, fields, stack);
  }

  private static String json(ILoggingEvent event, ObjectNode fields, String stack) {
    ObjectNode line =
        fields
            .objectNode()
            .put("time", event.getInstant().toString())
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .setAll(fields);
    return (stack.isEmpty() ? line : line.put("stack", stack)) + "\n";
  }

  private static String text(ILoggingEvent event, ObjectNode fields, String stack) {
    return "%s %s %s %s\n%s"
        .formatted(
            event.getInstant(),
            event.getLevel(),
            event.getLoggerName(),
            fields.properties().stream()
                .map(field -> field.getKey() + "=" + field.getValue())
                .collect(Collectors.joining(" ")),
            stack.indent(2));
  }
}
