package dev.sluice.sql.ast;

import dev.sluice.error.Position;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code [[database.]schema.]name}. In {@code database..name} the schema is null. */
public record ObjectName(
    @Nullable String database, @Nullable String schema, String name, Position position) {
  @Override
  public String toString() {
    return Stream.of(database, schema, name)
        .filter(Objects::nonNull)
        .collect(Collectors.joining("."));
  }
}
