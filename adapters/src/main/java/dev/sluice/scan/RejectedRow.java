package dev.sluice.scan;

import org.jspecify.annotations.Nullable;

/**
 * A row of a text or JSON file that was left out.
 *
 * @param table its name, as messages give it
 * @param line on which the row begins, from 1
 * @param column null if the fault is in no one column
 * @param value that column's text
 * @param row as the file has it, decoded, without its terminator; up to 8 MB
 */
public record RejectedRow(
    String table,
    String file,
    long line,
    @Nullable String column,
    @Nullable String value,
    String reason,
    String row) {}
