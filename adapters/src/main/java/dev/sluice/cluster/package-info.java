/**
 * Has a Trino cluster read the Parquet files that a statement pinned. {@link
 * dev.sluice.cluster.ClusterTable} says how, {@link dev.sluice.cluster.Clusters} keeps what is
 * registered there, and {@link dev.sluice.cluster.ClusterLease} runs a statement's queries.
 */
package dev.sluice.cluster;
