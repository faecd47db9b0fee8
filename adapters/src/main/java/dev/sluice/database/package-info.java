/** Relational sources: their pools, their tables and types, and reading a query's rows. */
package dev.sluice.database;
