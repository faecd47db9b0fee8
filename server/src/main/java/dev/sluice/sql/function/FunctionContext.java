package dev.sluice.sql.function;

import dev.sluice.sql.expr.Keys;
import java.time.Instant;

/** What functions may know about the statement. GETDATE gives one value throughout it. */
public record FunctionContext(
    Keys keys, Instant now, String user, String database, String schema) {}
