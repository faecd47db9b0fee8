package dev.sluice.session;

import dev.sluice.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code ?}. Its type follows from its Java class, as {@code TypeKind} lists them.
 *
 * @param nullType for a null value, its type if the client gave one
 */
public record Parameter(@Nullable Object value, @Nullable DataType nullType) {}
