/** The benchmarks that {@code conformance/bench} runs. Each is a subcommand of {@code Bench}. */
package dev.sluice.conformance.bench;
