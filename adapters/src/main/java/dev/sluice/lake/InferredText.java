package dev.sluice.lake;

import dev.sluice.type.Column;
import java.util.List;

/**
 * What a sample shows of a text or JSON table.
 *
 * @param format replaces the one that was asked with
 * @param columns bind by name if the format has a header or is JSON, and else by position. Empty if
 *     the table declares its own. Partition keys are not among them.
 */
public record InferredText(FileEncoding format, List<Column> columns) {}
