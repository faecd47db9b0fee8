/** Parsed statements. Queries and expressions inside them are Calcite's {@code SqlNode}s. */
package dev.sluice.sql.ast;
