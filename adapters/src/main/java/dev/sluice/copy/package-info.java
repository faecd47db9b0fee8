/**
 * Columnar copies: Parquet files in the cache that stand in for one version of a text or JSON file
 * under one table definition. A scan of the text records the copy as it goes, together with all
 * that it told the table's ledger of rejects, which later statements replay.
 */
package dev.sluice.copy;
