package dev.sluice.catalog;

import java.util.List;

/**
 * Who wrote the text of the view, procedure or function that this belongs to. The text reaches only
 * what they may. That of a sysadmin has no such object.
 *
 * @param authors several if it was defined from inside procedures, whose authors then count too
 */
public record Authorship(Header header, List<Caller> authors) implements CatalogObject {
  public static final String NAME = "authors";

  public Authorship {
    authors = List.copyOf(authors);
  }

  public static List<Caller> of(int objectId, Catalog catalog) {
    return catalog
        .find(Authorship.class, objectId, NAME)
        .map(Authorship::authors)
        .orElse(List.of());
  }
}
