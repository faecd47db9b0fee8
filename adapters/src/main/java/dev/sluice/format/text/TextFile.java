package dev.sluice.format.text;

import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One version of one file of a text table.
 *
 * @param partition the values that its folders give, by index of the declared column
 * @param content opens the file's bytes, as often as asked
 */
public record TextFile(
    String name,
    long size,
    Map<Integer, Optional<Object>> partition,
    Supplier<InputStream> content) {}
