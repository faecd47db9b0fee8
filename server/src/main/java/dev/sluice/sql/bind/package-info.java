/**
 * Resolves a parsed query's names and types against the catalog, by T-SQL's rules, and builds its
 * logical plan. {@link dev.sluice.sql.bind.Binder} is the way in.
 */
package dev.sluice.sql.bind;
