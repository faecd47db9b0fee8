package dev.sluice.conformance.slt;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * How a run went. The counts of failures include the known ones.
 *
 * @param surprises a line for each failure that is not listed, and each listed case that passed
 */
record Report(
    int queries, int failedQueries, int statements, int failedStatements, List<String> surprises) {
  static final Report EMPTY = new Report(0, 0, 0, 0, List.of());

  Report plus(Report other) {
    return new Report(
        queries + other.queries,
        failedQueries + other.failedQueries,
        statements + other.statements,
        failedStatements + other.failedStatements,
        Stream.concat(surprises.stream(), other.surprises.stream()).toList());
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "%,d of %,d queries (%.3f%%) and %,d of %,d statements pass; %,d not as listed",
        queries - failedQueries,
        queries,
        100 - 100.0 * failedQueries / Math.max(queries, 1),
        statements - failedStatements,
        statements,
        surprises.size());
  }
}
