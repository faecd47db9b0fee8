/** Parquet footers: a file's columns, and how declared columns bind to them. */
package dev.sluice.format.parquet;
