package dev.sluice.system;

import dev.sluice.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table that describes the gateway. */
public interface SystemView {
  String schema();

  String name();

  List<Column> columns();

  /** Each value is of the Java class that {@link dev.sluice.type.TypeKind} names. */
  List<List<@Nullable Object>> rows(SystemState state);
}
