package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** All objects at one moment. */
public final class Catalog {
  private final ImmutableSortedMap<Integer, CatalogObject> byId;
  private final ImmutableMap<NameKey, CatalogObject> byName;

  private record NameKey(int parentId, Class<?> namespace, String foldedName) {
    static NameKey of(int parentId, Class<?> kind, String name) {
      Class<?> namespace = Relation.class.isAssignableFrom(kind) ? Relation.class : kind;
      return new NameKey(parentId, namespace, name.toLowerCase(Locale.ROOT));
    }

    static NameKey of(CatalogObject object) {
      return of(object.header().parentId(), object.getClass(), object.name());
    }
  }

  public Catalog(Collection<CatalogObject> objects) {
    byId =
        objects.stream()
            .collect(
                ImmutableSortedMap.toImmutableSortedMap(
                    Integer::compare, CatalogObject::id, object -> object));
    byName = objects.stream().collect(ImmutableMap.toImmutableMap(NameKey::of, object -> object));
  }

  /** The object that another one refers to. */
  public <T extends CatalogObject> T get(Class<T> kind, int id) {
    return kind.cast(Optional.ofNullable(byId.get(id)).orElseThrow());
  }

  /** Finds a child by its name in any case. */
  public <T extends CatalogObject> Optional<T> find(Class<T> kind, int parentId, String name) {
    return Optional.ofNullable(byName.get(NameKey.of(parentId, kind, name)))
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  /** Every object of a kind, oldest first. */
  public <T extends CatalogObject> List<T> all(Class<T> kind) {
    return byId.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
