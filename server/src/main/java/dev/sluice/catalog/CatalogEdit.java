package dev.sluice.catalog;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.pcollections.TreePSet;

/**
 * One transaction's pending changes. Every catalog that it yields is consistent: names are unique,
 * and whatever an object belongs to or refers to exists. Not thread-safe.
 */
public final class CatalogEdit {
  private final Catalog base;
  private final IntSupplier ids;
  private final Clock clock;
  private Catalog current;

  /** The ids whose objects differ between {@link #base} and {@link #current}. */
  private TreePSet<Integer> touched = TreePSet.empty();

  public CatalogEdit(Catalog base, IntSupplier ids, Clock clock) {
    this.base = base;
    this.ids = ids;
    this.clock = clock;
    this.current = base;
  }

  public Catalog base() {
    return base;
  }

  /** The base with the changes so far. */
  public Catalog current() {
    return current;
  }

  public Header newHeader(int parentId, String name) {
    Instant now = clock.instant();
    return new Header(ids.getAsInt(), parentId, name, now, now);
  }

  /** The header for the next version of an object. */
  public Header modifiedHeader(CatalogObject object) {
    Header old = object.header();
    return new Header(old.id(), old.parentId(), old.name(), old.created(), clock.instant());
  }

  /** Adds an object, or replaces the one with its id. */
  public void put(CatalogObject object) {
    for (int needed : Catalog.needs(object)) {
      if (current.lookUp(needed) == null) {
        throw new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "%s needs an object that has been dropped.".formatted(object.name()));
      }
    }
    requireFreeName(current, object);
    current = current.with(object);
    touched = touched.plus(object.id());
  }

  /** Drops an object that nothing belongs to or refers to, but for its grants and authorship. */
  public void remove(CatalogObject object) {
    current.dependents(Grant.class, object.id()).forEach(this::remove);
    current.dependents(Authorship.class, object.id()).forEach(this::remove);
    TreePSet<Integer> users = current.dependentIds(object.id());
    if (!users.isEmpty()) {
      CatalogObject user = current.get(CatalogObject.class, users.first());
      throw new SluiceException(
          ErrorCode.OBJECT_IN_USE,
          "Cannot drop %s: it %s %s%s first."
              .formatted(
                  current.describe(object),
                  user.header().parentId() == object.id() ? "holds" : "is used by",
                  current.describe(user),
                  users.size() == 1
                      ? ". Drop that"
                      : " and " + (users.size() - 1) + " more. Drop those"));
    }
    current = current.without(object.id());
    touched =
        base.lookUp(object.id()) == null ? touched.minus(object.id()) : touched.plus(object.id());
  }

  /** Drops an object with all that belongs to it. */
  public void removeWithContents(CatalogObject object) {
    current.dependents(CatalogObject.class, object.id()).stream()
        .filter(child -> child.header().parentId() == object.id())
        .forEach(this::removeWithContents);
    remove(object);
  }

  /** Runs a step of several changes. If it throws, none of them stays. */
  public void atomically(Runnable step) {
    Catalog catalogBefore = current;
    TreePSet<Integer> touchedBefore = touched;
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      current = catalogBefore;
      touched = touchedBefore;
      throw e;
    }
  }

  public boolean isEmpty() {
    return touched.isEmpty();
  }

  /** The objects that the base lacks, oldest first. One added and removed again is in no list. */
  public List<CatalogObject> added() {
    return touchedIn(current).filter(object -> base.lookUp(object.id()) == null).toList();
  }

  /** The new versions of objects that the base has. */
  public List<CatalogObject> altered() {
    return touchedIn(current).filter(object -> base.lookUp(object.id()) != null).toList();
  }

  /** The objects of the base that are gone. */
  public List<CatalogObject> removed() {
    return touchedIn(base).filter(object -> current.lookUp(object.id()) == null).toList();
  }

  /**
   * The latest committed catalog with these changes applied. Fails if a transaction that committed
   * after the base was taken has changed what they touch or rely on, or taken one of their names.
   */
  public Catalog rebase(Catalog latest) {
    touchedIn(base).forEach(old -> requireUntouchedWithUsers(latest, old));
    Catalog result = latest;
    for (int id : touched) {
      result = result.without(id);
    }
    for (CatalogObject object : touchedIn(current).toList()) {
      requireNeedsIntact(latest, object);
      result = result.with(requireFreeName(result, object));
    }
    return result;
  }

  private void requireUntouchedWithUsers(Catalog latest, CatalogObject old) {
    if (!old.equals(latest.lookUp(old.id()))) {
      throw conflict(base.describe(old));
    }
    // A new user relied on the old version: a secret, say, on a key that this edit regenerates.
    boolean dropped = current.lookUp(old.id()) == null;
    for (CatalogObject user : latest.dependents(CatalogObject.class, old.id())) {
      if ((dropped || user.references().contains(old.id()))
          && !user.equals(base.lookUp(user.id()))) {
        throw conflict(latest.describe(user));
      }
    }
  }

  private void requireNeedsIntact(Catalog latest, CatalogObject object) {
    for (int id : Catalog.needs(object)) {
      CatalogObject needed = base.lookUp(id);
      if (needed == null) {
        continue;
      }
      CatalogObject now = latest.lookUp(id);
      if (now == null || (object.references().contains(id) && !needed.equals(now))) {
        throw conflict(base.describe(needed));
      }
    }
  }

  private Stream<CatalogObject> touchedIn(Catalog catalog) {
    return touched.stream().flatMap(id -> catalog.find(CatalogObject.class, id).stream());
  }

  private static CatalogObject requireFreeName(Catalog catalog, CatalogObject object) {
    CatalogObject namesake = catalog.namesake(object);
    if (namesake != null && namesake.id() != object.id()) {
      throw new SluiceException(
          ErrorCode.OBJECT_EXISTS,
          namesake instanceof MasterKey
              ? "This database already has a master key."
              : "The name is taken: %s already exists. Drop it or choose another name."
                  .formatted(catalog.describe(namesake)));
    }
    return object;
  }

  static SluiceException conflict(String object) {
    return new SluiceException(
        ErrorCode.TRANSACTION_CONFLICT,
        "Another transaction changed %s while this one ran. Run this one again.".formatted(object));
  }
}
