/** The contract between adapters and the engine: rows arrive in column batches. */
package dev.sluice.scan;
