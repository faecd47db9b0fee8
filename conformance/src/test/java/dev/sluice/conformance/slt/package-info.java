/** Runs SQLite's sqllogictest corpus through the driver, as the engine {@code mssql}. */
package dev.sluice.conformance.slt;
