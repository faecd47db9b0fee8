/**
 * The JDBC driver. {@code SluiceDriver} opens a {@code JdbcConnection}, whose {@code RemoteSession}
 * sends requests that are safe to resend; a statement's {@code RemoteExecution} brings its results
 * frame by frame.
 */
package dev.sluice.driver;
