/** A backup of the data folder: one archive, written while the gateway runs, and its restore. */
package dev.sluice.backup;
