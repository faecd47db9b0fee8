/**
 * Random queries over awkward data. The same rows lie in Parquet and in three databases, and each
 * query must give one answer everywhere, with pushdown on and off.
 */
package dev.sluice.conformance.differential;
