package dev.sluice.sql.bind;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Scope;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.function.FunctionContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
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

  private static final int DEEPEST_EXPRESSION = 1000;
  private static final int LARGEST_EXPRESSION = 200_000;

  private final Catalog catalog;
  private final FunctionContext functions;
  private final IntFunction<RexNode> parameters;
  private final RelOptCluster cluster = Plans.newCluster();
  private final Set<Integer> openViews = new HashSet<>();
  private final IdentityHashMap<Object, Expansion> expanded = new IdentityHashMap<>();
  private @Nullable Target target;
  private final PlanLimits planLimits = new PlanLimits();
  private final FileSources files;
  private final Map<List<Object>, NamedTable.Files> rowsets = new HashMap<>();
  private final PathColumns pathColumns;
  private final Map<Binder.Lookup, Relation> lookups = new HashMap<>();
  private int ids;
  private int expansions;
  private int depth;

  Binding(
      Catalog catalog,
      FunctionContext functions,
      IntFunction<RexNode> parameters,
      FileSources files) {
    this.files = files;
    this.pathColumns = new PathColumns(files, catalog);
    this.catalog = catalog;
    this.functions = functions;
    this.parameters = parameters;
  }

  Catalog catalog() {
    return catalog;
  }

  FunctionContext functions() {
    return functions;
  }

  RelOptCluster cluster() {
    return cluster;
  }

  RexNode parameter(int index) {
    return parameters.apply(index);
  }

  NamedTable.Files open(OpenRowset rowset, Scope scope) {
    return rowsets.computeIfAbsent(
        List.of(rowset, scope), key -> files.open(rowset, catalog, scope));
  }

  Optional<Relation> findRelation(ObjectName name, Scope scope) {
    Optional<Relation> found = catalog.findRelation(name, scope);
    found.ifPresent(relation -> lookups.put(new Binder.Lookup(name, scope), relation));
    return found;
  }

  Map<Binder.Lookup, Relation> lookups() {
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
    return ++ids;
  }

  PlanLimits planLimits() {
    return planLimits;
  }

  /** The views whose text is being bound, by id. */
  Set<Integer> openViews() {
    return openViews;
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
