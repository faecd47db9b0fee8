package dev.sluice.sql.function;

import dev.sluice.sql.expr.Keys;
import java.time.Instant;

/**
 * What functions may know about the statement. GETDATE gives one value throughout it.
 *
 * @param dateFirst the day that begins a week, from 1 for Monday to 7 for Sunday
 */
public record FunctionContext(
    Keys keys,
    Instant now,
    String user,
    String database,
    String schema,
    int dateFirst,
    SessionFacts session) {
  public static final int DEFAULT_DATE_FIRST = 7;
}
