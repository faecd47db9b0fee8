package dev.sluice.database;

import java.util.List;

/**
 * A source's table or view, as it is now.
 *
 * @param quotedName as a FROM clause names it
 * @param estimatedRows from the source's statistics; negative when it has none
 */
public record RemoteTable(String quotedName, List<RemoteColumn> columns, long estimatedRows) {}
