/** The JDBC contract, and clients written by others, against a real gateway. */
package dev.sluice.conformance.jdbc;
