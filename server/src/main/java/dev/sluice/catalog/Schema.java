package dev.sluice.catalog;

public record Schema(Header header) implements CatalogObject {
  public static final String DEFAULT = "dbo";
}
