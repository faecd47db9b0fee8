package dev.sluice.database;

/**
 * A table that a statement reads.
 *
 * @param location the external table's LOCATION
 */
public record SourceUse(DatabaseSource source, String location) {}
