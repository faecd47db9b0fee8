package dev.sluice.catalog;

/** Where a name that leaves out its database or schema is looked for. */
public record Scope(int databaseId, String schema) {}
