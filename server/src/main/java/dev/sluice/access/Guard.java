package dev.sluice.access;

import static dev.sluice.sql.ast.Permission.DELETE;
import static dev.sluice.sql.ast.Permission.EXECUTE;
import static dev.sluice.sql.ast.Permission.INSERT;
import static dev.sluice.sql.ast.Permission.SELECT;
import static dev.sluice.sql.ast.Permission.SHOWPLAN;
import static dev.sluice.sql.ast.Permission.UPDATE;

import dev.sluice.catalog.Authorship;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Permission;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks what one statement needs, at the moment that it is needed, and keeps the list. What the
 * text of a view or function needs is asked of its authors, and not of the caller. Not thread-safe.
 */
public final class Guard {
  /** What a procedure's authors lend to its callers. */
  private static final Set<Permission> LENT = Set.of(SELECT, INSERT, UPDATE, DELETE, EXECUTE);

  private final Catalog catalog;
  private final Catalog latest;
  private final Caller caller;
  private final Authority authority;
  private final Runnable onHiddenData;
  private final Map<Caller, Rights> rights = new HashMap<>();
  private final Set<Requirement> met = new LinkedHashSet<>();
  private @Nullable Integer moduleId;
  private boolean explains;
  private @Nullable Sight sight;

  /**
   * For a statement that is bound against a catalog.
   *
   * @param latest the latest committed catalog, which decides rights
   * @param onHiddenData hears that the statement reads values that its caller may not
   */
  public Guard(
      Catalog catalog, Catalog latest, Caller caller, Authority authority, Runnable onHiddenData) {
    this.catalog = catalog;
    this.latest = latest;
    this.caller = caller;
    this.authority = authority;
    this.onHiddenData = onHiddenData;
  }

  /** For the gateway's own work. The authors of views are still checked. */
  public static Guard ofSystem(Catalog catalog, Catalog latest) {
    return new Guard(catalog, latest, Caller.SYSTEM, Authority.CLIENT, () -> {});
  }

  public Catalog catalog() {
    return catalog;
  }

  Caller caller() {
    return caller;
  }

  /** What the statement may show of the catalog. */
  public Sight sight() {
    if (sight == null) {
      sight = new Sight(authors().stream().map(this::rightsOf).toList(), catalog);
    }
    return sight;
  }

  /** From now on, the caller must also be allowed to see the plan. */
  public Guard explaining() {
    explains = true;
    return this;
  }

  /** Binds the text of a view or function. A failure in it would tell of that text. */
  public <T> T inside(CatalogObject module, Supplier<T> bind) {
    Integer outer = moduleId;
    moduleId = module.id();
    try {
      return bind.get();
    } catch (SluiceException e) {
      if (e.code() == ErrorCode.PERMISSION_DENIED || sight().seesDefinition(module)) {
        throw e;
      }
      throw new SluiceException(
          e.code(),
          "Its text failed with %s. The details need VIEW DEFINITION on it.".formatted(e.code()),
          e);
    } finally {
      moduleId = outer;
    }
  }

  /** The view or function whose text is being bound. */
  public @Nullable Integer moduleId() {
    return moduleId;
  }

  /** What the text that is being bound would need. */
  public Requirement need(Permission permission, CatalogObject object, @Nullable String column) {
    return new Requirement(permission, object.id(), column, catalog.databaseIdOf(object), moduleId);
  }

  /** On the whole object. */
  public void require(Permission permission, CatalogObject object) {
    require(need(permission, object, null));
  }

  public void require(Requirement needed) {
    if (met.contains(needed)) {
      return;
    }
    for (Caller each : answerable(needed)) {
      if (!holds(each, needed)) {
        throw denied(each, needed);
      }
    }
    met.add(needed);
    if (needed.column() == null || needed.column().equals(Requirement.ANY_COLUMN)) {
      noteUse(needed);
    }
  }

  public boolean permits(Requirement needed) {
    return answerable(needed).stream().allMatch(each -> holds(each, needed));
  }

  /** The action completes "Only a sysadmin may". */
  public void requireSysadmin(String action) {
    if (!actors().stream().allMatch(each -> rightsOf(each).isSysadmin())) {
      throw refusal("only a sysadmin may %s.".formatted(action));
    }
  }

  /** Whether the caller, and each author of a running procedure, is in one of the roles. */
  public boolean isIn(int databaseId, FixedRole... roles) {
    return actors().stream()
        .map(each -> rightsOf(each).in(databaseId))
        .allMatch(standing -> Stream.of(roles).anyMatch(standing::isIn));
  }

  /** Whether a procedure is running that was not written by a sysadmin. */
  boolean runsUsersProcedure() {
    return !authority.authors().isEmpty();
  }

  /** Those who answer for a text that this statement stores. */
  public List<Caller> authors() {
    return actors().stream().filter(each -> !rightsOf(each).isSysadmin()).toList();
  }

  /** All that has been required so far. */
  public List<Requirement> requirements() {
    return List.copyOf(met);
  }

  public static SluiceException refusal(String reason) {
    return new SluiceException(ErrorCode.PERMISSION_DENIED, "Permission denied: " + reason);
  }

  private List<Caller> actors() {
    return Stream.concat(Stream.of(caller), authority.authors().stream()).distinct().toList();
  }

  private List<Caller> answerable(Requirement needed) {
    if (needed.moduleId() != null) {
      return Authorship.of(needed.moduleId(), catalog);
    }
    List<Caller> lenders = authority.lenders();
    return lenders != null && LENT.contains(needed.permission()) ? lenders : actors();
  }

  private boolean actorsHold(Requirement needed) {
    return actors().stream().allMatch(each -> holds(each, needed));
  }

  private boolean holds(Caller who, Requirement needed) {
    return rightsOf(who)
        .holds(needed.permission(), objectOf(needed), needed.column(), needed.databaseId());
  }

  /** What follows from using an object, whichever columns are used. */
  private void noteUse(Requirement needed) {
    CatalogObject object = objectOf(needed);
    if (explains) {
      requirePlan(object, needed.databaseId());
    }
    boolean shown =
        switch (needed.permission()) {
          // A file's row is rejected for any of its columns. A local table's fails only if read.
          case SELECT ->
              actorsHold(needed.with(SELECT, null))
                  || (object instanceof LocalTable && answerable(needed).containsAll(authors()));
          // A broken key quotes the columns that stayed as they were.
          case UPDATE -> actorsHold(needed.with(SELECT, null));
          case INSERT, DELETE, EXECUTE -> true;
          default -> actorsHold(needed);
        };
    if (!shown) {
      onHiddenData.run();
    }
  }

  private void requirePlan(CatalogObject object, int databaseId) {

    if ((object instanceof View || object instanceof InlineFunction)
        && !sight().seesDefinition(object)) {
      throw refusal(
          "EXPLAIN needs VIEW DEFINITION on each view and function that the statement reads.");
    }
    boolean temporary = Schema.isTemporary(object.name());
    if (!temporary && !sight().holdsOnDatabase(SHOWPLAN, databaseId)) {
      throw refusal("EXPLAIN needs SHOWPLAN on each database that the statement reads.");
    }
  }

  /** Names nothing that the caller did not name, or may not see. */
  private SluiceException denied(Caller who, Requirement needed) {
    if (needed.moduleId() != null || !who.equals(caller)) {
      return refusal(
          "%s, who wrote this %s, lacks a permission that it needs. Grant that, or have someone who holds it run ALTER."
              .formatted(who.name(), needed.moduleId() == null ? "procedure" : "view or function"));
    }
    CatalogObject object = objectOf(needed);
    String column = needed.column();
    String part = "";
    if (column != null && !column.equals(Requirement.ANY_COLUMN)) {
      part = sight().seesColumn(object, column) ? "column '" + column + "' of " : "a column of ";
    }
    return new SluiceException(
        ErrorCode.PERMISSION_DENIED,
        "The %s permission was denied on %s%s. %s"
            .formatted(
                needed.permission().sql(),
                part,
                catalog.describe(object),
                part.isEmpty()
                    ? "Ask for a GRANT."
                    : "Name only the columns that you were granted, or ask for a GRANT."));
  }

  private CatalogObject objectOf(Requirement needed) {
    return catalog.get(CatalogObject.class, needed.objectId());
  }

  private Rights rightsOf(Caller who) {
    return rights.computeIfAbsent(who, each -> new Rights(each, catalog, latest));
  }
}
