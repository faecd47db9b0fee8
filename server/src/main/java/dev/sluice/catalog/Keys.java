package dev.sluice.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's keys, for clients to read. No plan relies on them. */
public record Keys(@Nullable Primary primary, List<Foreign> foreign) {
  public static final Keys NONE = new Keys(null, List.of());

  /** A primary key, with its columns in the key's order. */
  public record Primary(String name, List<String> columns) {
    public Primary {
      columns = List.copyOf(columns);
    }
  }

  /**
   * A foreign key. It does not keep its target from being dropped, since tables may refer to each
   * other in a circle.
   */
  public record Foreign(
      String name, List<String> columns, int targetId, List<String> targetColumns) {
    public Foreign {
      columns = List.copyOf(columns);
      targetColumns = List.copyOf(targetColumns);
    }
  }

  public Keys {
    foreign = List.copyOf(foreign);
  }
}
