/** Spark as a client. Compiled only under the Maven profile {@code spark}. */
package dev.sluice.conformance.jdbc.spark;
