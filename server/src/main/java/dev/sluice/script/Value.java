package dev.sluice.script;

import dev.sluice.type.DataType;
import org.jspecify.annotations.Nullable;

/** A scalar, of the Java class that its type's {@code TypeKind} names. */
public record Value(DataType type, @Nullable Object content) {
  /** Leaves out the content, which may be a secret. */
  @Override
  public String toString() {
    return "Value of " + type;
  }
}
