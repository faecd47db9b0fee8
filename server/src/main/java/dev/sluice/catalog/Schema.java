package dev.sluice.catalog;

/** A namespace for tables and views. */
public record Schema(Header header) implements CatalogObject {
  public static final String DEFAULT = "dbo";

  // These two hold the system views of every database, and are not stored.
  public static final String SYS = "sys";
  public static final String INFORMATION_SCHEMA = "INFORMATION_SCHEMA";

  public static boolean isReserved(String name) {
    return name.equalsIgnoreCase(SYS) || name.equalsIgnoreCase(INFORMATION_SCHEMA);
  }
}
