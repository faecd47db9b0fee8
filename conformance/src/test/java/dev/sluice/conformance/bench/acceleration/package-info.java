/** Benchmarks of the result cache and materialized views. */
package dev.sluice.conformance.bench.acceleration;
