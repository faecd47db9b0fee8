package dev.sluice.database;

import dev.sluice.type.DataType;

/**
 * A column of a source's table, as it is now.
 *
 * @param type what its values are read as
 * @param quotedName as the source's SQL names it
 * @param valueSql the expression to select for it: the quoted name, or a cast or check around it
 * @param exact whether the source holds {@code valueSql} as the very numbers, dates or characters
 *     that are read, so that it may compare, sort and compute on them. Collation is not considered.
 */
public record RemoteColumn(
    String name,
    DataType type,
    boolean nullable,
    String quotedName,
    String valueSql,
    boolean exact) {}
