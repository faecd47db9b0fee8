package dev.sluice.catalog;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.sql.ast.ObjectName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * All objects at one moment. Snapshots share structure, so that one change costs a logarithm of
 * their size. {@link CatalogEdit} makes new ones.
 */
public final class Catalog {
  private final TreePMap<Integer, CatalogObject> byId;
  private final PMap<NameKey, CatalogObject> byName;

  /** For each id, the objects that have it as their parent or refer to it. */
  private final TreePMap<Integer, TreePSet<Integer>> dependents;

  private record NameKey(int parentId, Class<?> namespace, String foldedName) {
    static NameKey of(int parentId, Class<?> kind, String name) {
      Class<?> namespace =
          Relation.class.isAssignableFrom(kind)
                  || kind.equals(Procedure.class)
                  || kind.equals(InlineFunction.class)
                  || kind.equals(SecurityPolicy.class)
              ? Relation.class
              : DatabasePrincipal.class.isAssignableFrom(kind) ? DatabasePrincipal.class : kind;
      return new NameKey(parentId, namespace, name.toLowerCase(Locale.ROOT));
    }

    static NameKey of(CatalogObject object) {
      return of(object.header().parentId(), object.getClass(), object.name());
    }
  }

  public Catalog(Collection<? extends CatalogObject> objects) {
    Catalog all = new Catalog(TreePMap.empty(), HashTreePMap.empty(), TreePMap.empty());
    for (CatalogObject object : objects) {
      all = all.with(object);
    }
    byId = all.byId;
    byName = all.byName;
    dependents = all.dependents;
  }

  private Catalog(
      TreePMap<Integer, CatalogObject> byId,
      PMap<NameKey, CatalogObject> byName,
      TreePMap<Integer, TreePSet<Integer>> dependents) {
    this.byId = byId;
    this.byName = byName;
    this.dependents = dependents;
  }

  /** The object that another one refers to. */
  public <T extends CatalogObject> T get(Class<T> kind, int id) {
    return find(kind, id).orElseThrow();
  }

  public <T extends CatalogObject> Optional<T> find(Class<T> kind, int id) {
    return Optional.ofNullable(byId.get(id)).filter(kind::isInstance).map(kind::cast);
  }

  /** Finds a child by its name in any case. */
  public <T extends CatalogObject> Optional<T> find(Class<T> kind, int parentId, String name) {
    return Optional.ofNullable(byName.get(NameKey.of(parentId, kind, name)))
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  public Optional<Database> findDatabase(String name) {
    return find(Database.class, Header.NO_PARENT, name);
  }

  public Optional<Schema> findTemporarySchema(String name) {
    return findDatabase(Database.MASTER).flatMap(master -> find(Schema.class, master.id(), name));
  }

  /**
   * A name without a schema is looked for in the scope's schema, and then in dbo. A #table is the
   * session's own, whatever stands before its name.
   */
  public Optional<Relation> findRelation(ObjectName name, Scope scope) {
    if (Schema.isTemporary(name.name())) {
      return Optional.ofNullable(scope.temporarySchema())
          .flatMap(this::findTemporarySchema)
          .flatMap(found -> find(Relation.class, found.id(), name.name()));
    }
    String database = name.database();
    Optional<Integer> databaseId =
        database == null
            ? Optional.of(scope.databaseId())
            : findDatabase(database).map(Database::id);
    String schema = name.schema();
    return databaseId.flatMap(
        id ->
            schema != null
                ? findRelation(id, schema, name.name())
                : findRelation(id, scope.schema(), name.name())
                    .or(() -> findRelation(id, Schema.DEFAULT, name.name())));
  }

  private Optional<Relation> findRelation(int databaseId, String schema, String name) {
    return find(Schema.class, databaseId, schema)
        .flatMap(found -> find(Relation.class, found.id(), name));
  }

  public Optional<Procedure> findProcedure(ObjectName name, Scope scope) {
    return findInSchema(Procedure.class, name, scope);
  }

  /** Looks where {@link #findRelation} does, but for #tables. */
  public <T extends CatalogObject> Optional<T> findInSchema(
      Class<T> kind, ObjectName name, Scope scope) {
    String database = name.database();
    Optional<Integer> databaseId =
        database == null
            ? Optional.of(scope.databaseId())
            : findDatabase(database).map(Database::id);
    return (name.schema() == null
            ? Stream.of(scope.schema(), Schema.DEFAULT)
            : Stream.of(name.schema()))
        .flatMap(schema -> databaseId.flatMap(id -> find(Schema.class, id, schema)).stream())
        .flatMap(
            schema -> Stream.ofNullable(byName.get(NameKey.of(schema.id(), kind, name.name()))))
        .findFirst()
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  /** Every object of a kind, oldest first. */
  public <T extends CatalogObject> List<T> all(Class<T> kind) {
    return byId.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The objects of a kind that belong to, or refer to, the one with this id. Oldest first. */
  public <T extends CatalogObject> List<T> dependents(Class<T> kind, int id) {
    return dependentIds(id).stream().flatMap(each -> find(kind, each).stream()).toList();
  }

  /** The object, then what holds it, and so on up to its database. */
  public List<CatalogObject> lineage(CatalogObject object) {
    return Stream.iterate(object, Objects::nonNull, each -> byId.get(each.header().parentId()))
        .toList();
  }

  public int databaseIdOf(CatalogObject object) {
    List<CatalogObject> lineage = lineage(object);
    return lineage.get(lineage.size() - 1).id();
  }

  public Schema schemaOf(Relation relation) {
    return get(Schema.class, relation.header().parentId());
  }

  public Database databaseOf(Schema schema) {
    return get(Database.class, schema.header().parentId());
  }

  /** How many rows the table had when its newest statistics were taken. */
  public OptionalLong rowCount(Relation relation) {
    return dependents(Statistics.class, relation.id()).stream()
        .max(Comparator.comparing(statistics -> statistics.header().modified()))
        .map(statistics -> OptionalLong.of(statistics.rows()))
        .orElseGet(OptionalLong::empty);
  }

  public List<View> materializedViews() {
    return all(View.class).stream().filter(view -> view.materialization() != null).toList();
  }

  /** Changes with the definition of the object, or of any that it refers to. */
  public String digest(CatalogObject object) {
    Hasher digest = Hashing.sha256().newHasher().putUnencodedChars(ObjectWriter.write(object));
    for (int id : new TreeSet<>(object.references())) {
      digest.putUnencodedChars(digest(get(CatalogObject.class, id)));
    }
    return digest.hash().toString();
  }

  /** For messages: {@code external table dbo.sales}. */
  public String describe(CatalogObject object) {
    if (object instanceof MasterKey) {
      return "the master key";
    }
    if (object instanceof Schema mounted && mounted.mount() != null) {
      return "external schema " + object.name();
    }
    String schema =
        object instanceof Relation relation && !Schema.isTemporary(relation.name())
            ? schemaOf(relation).name() + "."
            : "";
    return StoredKind.of(object).label() + " " + schema + object.name();
  }

  @Nullable CatalogObject lookUp(int id) {
    return byId.get(id);
  }

  /** The object, perhaps an earlier version of this one, that has its name. */
  @Nullable CatalogObject namesake(CatalogObject object) {
    return byName.get(NameKey.of(object));
  }

  TreePSet<Integer> dependentIds(int id) {
    return dependents.getOrDefault(id, TreePSet.empty());
  }

  /** Adds or replaces, and checks nothing. */
  Catalog with(CatalogObject object) {
    Catalog rest = without(object.id());
    TreePMap<Integer, TreePSet<Integer>> linked = rest.dependents;
    for (int needed : needs(object)) {
      linked = linked.plus(needed, rest.dependentIds(needed).plus(object.id()));
    }
    return new Catalog(
        rest.byId.plus(object.id(), object), rest.byName.plus(NameKey.of(object), object), linked);
  }

  /** Removes, and checks nothing. */
  Catalog without(int id) {
    CatalogObject object = byId.get(id);
    if (object == null) {
      return this;
    }
    TreePMap<Integer, TreePSet<Integer>> linked = dependents;
    for (int needed : needs(object)) {
      TreePSet<Integer> others = dependentIds(needed).minus(id);
      linked = others.isEmpty() ? linked.minus(needed) : linked.plus(needed, others);
    }
    return new Catalog(byId.minus(id), byName.minus(NameKey.of(object)), linked);
  }

  /** The ids that must exist for an object to: its parent's and those it refers to. */
  static Set<Integer> needs(CatalogObject object) {
    Set<Integer> ids = new HashSet<>(object.references());
    if (!(object instanceof Database)) {
      ids.add(object.header().parentId());
    }
    return ids;
  }
}
