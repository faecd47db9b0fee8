/**
 * The {@code sluice} command: {@code serve}, {@code sql} and {@code demo}. The shell is an ordinary
 * JDBC client, even when its gateway is in the same process. Results go to standard output and
 * everything else to standard error.
 */
package dev.sluice.cli;
