/**
 * Finds the parts of a plan that a materialized view can answer, and builds the plan that reads the
 * view. It knows nothing of storage or freshness.
 *
 * <p>Calcite's own view rules are not used, because they pass every expression through its
 * simplifier, whose meaning is not T-SQL's.
 */
package dev.sluice.accelerate.rewrite;
