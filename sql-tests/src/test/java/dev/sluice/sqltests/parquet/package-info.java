/** Parquet through the driver, from a local folder and from Azurite: its values, and its cost. */
package dev.sluice.sqltests.parquet;
