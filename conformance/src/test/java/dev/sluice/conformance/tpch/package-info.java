/** TPC-H: its data, its queries and their answers, and where its tables are put. */
package dev.sluice.conformance.tpch;
