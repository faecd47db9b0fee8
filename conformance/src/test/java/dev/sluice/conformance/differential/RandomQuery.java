package dev.sluice.conformance.differential;

/**
 * A generated query, and what its answers may differ in.
 *
 * @param seed makes this query again
 * @param ordered whether the order of the rows is part of the answer
 * @param mayFail whether some row may overflow or divide by zero. A plan may skip that row.
 * @param choosesSpelling whether any of several texts that compare equal may be the one returned
 * @param forced whether pushdown is to ignore row counts
 */
record RandomQuery(
    long seed,
    String template,
    boolean ordered,
    boolean mayFail,
    boolean choosesSpelling,
    boolean forced) {
  /** The text that reads the copy in this schema. */
  String sql(String schema) {
    return template.replace(Grammar.SOURCE, schema);
  }

  /** The same, for a source that has pushdown on. */
  String pushedSql(String schema) {
    // The files are far too small for a cluster to be chosen.
    return sql(schema)
        + (forced || schema.equals(Copies.CLUSTER) ? " OPTION (FORCE EXTERNALPUSHDOWN)" : "");
  }
}
