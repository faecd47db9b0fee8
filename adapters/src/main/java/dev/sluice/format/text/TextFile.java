package dev.sluice.format.text;

import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One version of one file of a text or JSON table.
 *
 * @param fromPath the values that its name and folders give, by index of the declared column
 * @param given those of them that count even where the rows hold the column too
 * @param content opens the file's bytes, as often as asked
 */
public record TextFile(
    String name,
    long size,
    Map<Integer, Optional<Object>> fromPath,
    Set<Integer> given,
    Supplier<InputStream> content) {}
