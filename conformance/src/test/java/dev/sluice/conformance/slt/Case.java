package dev.sluice.conformance.slt;

import java.util.List;

/** One record of a file. Its line is the one that starts with "statement" or "query". */
sealed interface Case {
  int line();

  String sql();

  record Command(int line, String sql, boolean mustFail) implements Case {}

  /**
   * A query and its answer.
   *
   * @param types a letter for each column: I, R or T
   * @param sort nosort, rowsort or valuesort
   * @param expected one value a line, or one line that gives their count and hash
   */
  record Query(int line, String sql, String types, String sort, List<String> expected)
      implements Case {}
}
