/**
 * The web console's server side: its files, and a small JSON API over an ordinary session. The page
 * itself is in this package's resources, and gets all but the list of requests by sending SQL.
 */
package dev.sluice.console;
