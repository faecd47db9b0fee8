/** Reporting queries over the TPC-DS schema in Parquet, compared with DuckDB's answers. */
package dev.sluice.conformance.tpcds;
