package dev.sluice.sql.bind;

import dev.sluice.access.Guard;
import dev.sluice.access.Requirement;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.ast.Variable;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.function.FunctionContext;
import dev.sluice.type.Column;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What all parts of one statement share while it is bound. */
final class Binding {
  private record Expansion(BoundQuery query, int innerUses) {}

  /**
   * Most views and CTEs are written out at each use, so a few that use each other twice explode.
   */
  private static final int MOST_EXPANSIONS = 2000;

  private static final int MOST_VIEW_LEVELS = 32;
  private static final int DEEPEST_EXPRESSION = 1000;
  private static final int LARGEST_EXPRESSION = 200_000;

  private final Catalog catalog;
  private final FunctionContext functions;
  private IntFunction<RexNode> parameters;
  private final RelOptCluster cluster;
  private final Set<Integer> openViews = new HashSet<>();
  private final IdentityHashMap<Object, Expansion> expanded = new IdentityHashMap<>();
  private @Nullable Target target;
  private final PlanLimits planLimits = new PlanLimits();
  private final FileSources files;
  private final Map<List<Object>, NamedTable.Files> rowsets = new HashMap<>();
  private final PathColumns pathColumns;
  private final Map<Binder.Lookup, CatalogObject> lookups = new HashMap<>();
  private final IntSupplier ids;
  private boolean appliesPolicies = true;
  private final Guard guard;
  private final IdentityHashMap<RelNode, Requirement> uses = new IdentityHashMap<>();
  private int expansions;
  private int depth;

  Binding(
      Catalog catalog,
      FunctionContext functions,
      IntFunction<RexNode> parameters,
      FileSources files,
      Guard guard) {
    this(
        catalog,
        functions,
        parameters,
        files,
        guard,
        Plans.newCluster(),
        new AtomicInteger()::incrementAndGet);
  }

  private Binding(
      Catalog catalog,
      FunctionContext functions,
      IntFunction<RexNode> parameters,
      FileSources files,
      Guard guard,
      RelOptCluster cluster,
      IntSupplier ids) {
    this.cluster = cluster;
    this.ids = ids;
    this.guard = guard;
    this.files = files;
    this.pathColumns = new PathColumns(files, catalog);
    this.catalog = catalog;
    this.functions = functions;
    this.parameters = parameters;
  }

  /** For a security policy's predicate, whose plan becomes a part of this statement's. */
  Binding apart(Scope home) {
    FileSources noRowsets =
        new FileSources() {
          @Override
          public NamedTable.Files open(
              OpenRowset rowset, Catalog current, Scope scope, Guard asked) {
            throw new SluiceException(
                ErrorCode.NOT_SUPPORTED,
                "OPENROWSET in a security policy is not supported. Create an external table.");
          }

          @Override
          public List<Column> partitionKeys(NamedTable.Content leaf, Catalog current) {
            return files.partitionKeys(leaf, current);
          }
        };
    Binding apart =
        new Binding(catalog, functions.forPolicy(home), parameters, noRowsets, guard, cluster, ids);
    apart.ignorePolicies();
    return apart;
  }

  void ignorePolicies() {
    appliesPolicies = false;
  }

  List<SecurityPolicy> policiesOn(Relation table) {
    return appliesPolicies ? SecurityPolicy.filtering(table.id(), catalog) : List.of();
  }

  Catalog catalog() {
    return catalog;
  }

  FunctionContext functions() {
    return functions;
  }

  Guard guard() {
    return guard;
  }

  /** Notes the plan that stands for one mention of a table or view. */
  void noteUse(RelNode plan, Requirement use) {
    uses.put(plan, use);
  }

  Optional<Requirement> useAt(RelNode plan) {
    return Optional.ofNullable(uses.get(plan));
  }

  RelOptCluster cluster() {
    return cluster;
  }

  RexNode parameter(int index) {
    return parameters.apply(index);
  }

  /** Binds a function's body, in which the variables have these values. */
  BoundQuery call(List<RexNode> arguments, Supplier<BoundQuery> body) {
    IntFunction<RexNode> callers = parameters;
    parameters = index -> arguments.get(Variable.slotOf(index));
    try {
      countExpansion();
      return body.get();
    } finally {
      parameters = callers;
    }
  }

  NamedTable.Files open(OpenRowset rowset, Scope scope) {
    return rowsets.computeIfAbsent(
        List.of(rowset, scope, Optional.ofNullable(guard.moduleId())),
        key -> files.open(rowset, catalog, scope, guard));
  }

  Optional<Relation> findRelation(ObjectName name, Scope scope) {
    Optional<Relation> found = catalog.findRelation(name, scope);
    found.ifPresent(relation -> lookups.put(new Binder.Lookup(name, scope), relation));
    return found;
  }

  Optional<InlineFunction> findFunction(ObjectName name, Scope scope) {
    Optional<InlineFunction> found = catalog.findInSchema(InlineFunction.class, name, scope);
    found.ifPresent(function -> guard.require(Permission.SELECT, function));
    found.ifPresent(function -> lookups.put(new Binder.Lookup(name, scope), function));
    return found;
  }

  Set<Integer> idsRead() {
    return lookups.values().stream().map(CatalogObject::id).collect(Collectors.toSet());
  }

  Map<Binder.Lookup, CatalogObject> lookups() {
    return Map.copyOf(lookups);
  }

  PathColumns pathColumns() {
    return pathColumns;
  }

  /** Binds a whole statement, and again if its scans turn out to lack {@link PathColumns}. */
  <T> T settle(Supplier<T> bind) {
    while (true) {
      int wanted = pathColumns.count();
      try {
        T bound = bind.get();
        if (pathColumns.count() == wanted) {
          return bound;
        }
      } catch (SluiceException e) {
        // The NULL that stood in for a column may be the cause.
        if (pathColumns.count() == wanted) {
          throw e;
        }
      }
      expanded.clear();
      expansions = 0;
      target = null;
    }
  }

  void changing(Target changed) {
    target = changed;
  }

  /** The table that the statement changes, if this is where FROM mentions it. */
  Optional<Target> targetAt(SqlNode node) {
    return Optional.ofNullable(target).filter(changed -> changed.isAt(node));
  }

  OuterRow newOuterRow() {
    return new OuterRow(newId());
  }

  int newId() {
    return ids.getAsInt();
  }

  PlanLimits planLimits() {
    return planLimits;
  }

  /** Binds the stored text of a view or function. */
  <T> T within(CatalogObject stored, Supplier<T> bind) {
    if (!openViews.add(stored.id())) {
      throw new SluiceException(ErrorCode.INVALID_QUERY, "It refers to itself.");
    }
    try {
      if (openViews.size() > MOST_VIEW_LEVELS) {
        throw new SluiceException(
            ErrorCode.LIMIT_EXCEEDED,
            "Views are nested more than %s deep. Store a step in a table."
                .formatted(MOST_VIEW_LEVELS));
      }
      return guard.inside(stored, bind);
    } catch (SluiceException e) {
      // The position lies in the stored text, which the client does not have.
      String kind = stored instanceof View ? "The view " : "The function ";
      String problem =
          e.problem().startsWith(kind)
              ? e.problem()
              : "%s%s cannot be read: %s".formatted(kind, stored.name(), e.problem());
      throw new SluiceException(e.code(), problem, e);
    } finally {
      openViews.remove(stored.id());
    }
  }

  /** Binds a view or CTE once, so that its uses share one plan, and counts every use. */
  BoundQuery expand(Object definition, Supplier<BoundQuery> bind) {
    Expansion known = expanded.get(definition);
    if (known == null) {
      int before = expansions;
      BoundQuery query = bind.get();
      known = new Expansion(query, expansions - before);
      expanded.put(definition, known);
    } else {
      expansions += known.innerUses();
    }
    countExpansion();
    return known.query();
  }

  /** Binds a CTE ahead of its uses, without counting one. */
  void prepare(Object definition, Supplier<BoundQuery> bind) {
    int before = expansions;
    expand(definition, bind);
    expansions = before;
  }

  private void countExpansion() {
    if (++expansions > MOST_EXPANSIONS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement uses views and CTEs more than %s times, counting their use of each other. Store a step in a table."
              .formatted(MOST_EXPANSIONS));
    }
  }

  /** CASE x, BETWEEN and their kin name a value twice, so nesting them doubles it at each level. */
  RexNode limitSize(RexNode expression) {
    if (expression.nodeCount() > LARGEST_EXPRESSION) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "An expression has more than %s parts when written out. Split it up."
              .formatted(LARGEST_EXPRESSION));
    }
    return expression;
  }

  /** Binds a node one level down, and gives any failure the node's place. */
  <T> T descend(SqlNode node, Supplier<T> step) {
    try {
      if (++depth > DEEPEST_EXPRESSION) {
        throw new SluiceException(
            ErrorCode.LIMIT_EXCEEDED,
            "The statement nests more than %s operations. Split it up."
                .formatted(DEEPEST_EXPRESSION));
      }
      return step.get();
    } catch (SluiceException e) {
      throw Nodes.place(e, node);
    } finally {
      depth--;
    }
  }
}
