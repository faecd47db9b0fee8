package dev.sluice.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A namespace for tables and views.
 *
 * @param mount present for an external schema, which holds nothing but its source's tables
 */
public record Schema(Header header, @Nullable Mount mount) implements CatalogObject {
  public static final String DEFAULT = "dbo";

  // These two hold the system views of every database, and are not stored.
  public static final String SYS = "sys";
  public static final String INFORMATION_SCHEMA = "INFORMATION_SCHEMA";

  // Stored objects have positive ids.
  public static final int SYS_ID = -1;
  public static final int INFORMATION_SCHEMA_ID = -2;

  /** The schema of a relational source that an external schema mirrors. */
  public record Mount(int dataSourceId, String location) {}

  public Schema(Header header) {
    this(header, null);
  }

  @Override
  public Set<Integer> references() {
    return mount == null ? Set.of() : Set.of(mount.dataSourceId());
  }

  public static boolean isReserved(String name) {
    return name.equalsIgnoreCase(SYS) || name.equalsIgnoreCase(INFORMATION_SCHEMA);
  }

  /** Whether the name is that of a #table, or of the hidden schema that holds a session's. */
  public static boolean isTemporary(String name) {
    return name.startsWith("#");
  }

  public boolean isTemporary() {
    return isTemporary(name());
  }
}
