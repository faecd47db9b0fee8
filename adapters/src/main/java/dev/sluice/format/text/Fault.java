package dev.sluice.format.text;

import org.jspecify.annotations.Nullable;

/**
 * Why a row is rejected.
 *
 * @param reader null if the fault is in no one column
 */
public record Fault(@Nullable FieldReader reader, String reason) {}
