/**
 * Delta tables: Delta Kernel resolves the log into a schema and a list of files, reading through
 * our stores. The files themselves are read like any other Parquet. Only this package knows Kernel.
 */
package dev.sluice.format.delta;
