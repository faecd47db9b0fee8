/**
 * Writes files to a store: a query's rows as Parquet or delimited text ({@link
 * dev.sluice.export.ExportFiles}), and the rows that a scan rejected ({@link
 * dev.sluice.export.RejectFiles}).
 */
package dev.sluice.export;
