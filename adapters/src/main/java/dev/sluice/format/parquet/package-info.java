/**
 * Parquet files: their columns, how declared columns bind to them, which row groups a condition
 * rules out, and local slices of the rest for the engine.
 */
package dev.sluice.format.parquet;
