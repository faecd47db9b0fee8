package dev.sluice.lake;

import java.util.OptionalLong;

/**
 * What pruning left of a table for one mention of it. A query that stops early reads less.
 *
 * @param rows in the row groups that were left, before any filter; unknown for text
 */
public record Share(Volume table, Volume left, OptionalLong rows) {}
