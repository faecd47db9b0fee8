package dev.sluice.plan.pushdown;

import dev.sluice.database.SourceQueries;
import dev.sluice.plan.remote.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * A database or a cluster, as one statement uses it. Two tables can meet in one query if their
 * leases are equal.
 *
 * @param refusal why it is sent nothing but lists of columns, if so
 */
public record RemoteSource(
    String name, SourceQueries lease, Dialect dialect, @Nullable String refusal) {}
