/**
 * The server's door to file tables. {@link dev.sluice.lake.Lake} selects a table's files and pins
 * one version of them for a statement.
 */
package dev.sluice.lake;
