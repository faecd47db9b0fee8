package dev.sluice.session;

import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code ?}. Its type follows from its Java class, as {@code TypeKind} lists them.
 */
public record Parameter(@Nullable Object value) {}
