/** Logical plans: Calcite's relational operators, the few that we add, and ways to build them. */
package dev.sluice.sql.algebra;
