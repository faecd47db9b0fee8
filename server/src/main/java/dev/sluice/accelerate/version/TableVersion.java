package dev.sluice.accelerate.version;

/**
 * One state of one table.
 *
 * @param definition covers its columns, source, format and credential
 * @param data empty for a table in a database, which has no version
 */
public record TableVersion(String definition, String data) {}
