package dev.sluice.sql.bind;

import com.google.common.collect.Iterables;
import dev.sluice.access.Guard;
import dev.sluice.access.Requirement;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The table that a statement changes, at its one mention in a FROM clause: by name, or through a
 * view, CTE or derived table that reads just it. There, columns without names follow those that a
 * query would see: the table's own, and last the engine's id of the row.
 */
final class Target {
  private static final String SYSTEM_VIEW = "System views cannot be changed.";

  /**
   * A plan with the table's columns and the row's id added on the right.
   *
   * @param sources for each of the plan's own columns, the place of the table's column that it is,
   *     or -1
   */
  private record Carried(LocalTable table, RelNode plan, List<Integer> sources) {}

  /** A table or view on the way to the rows, with the sources of its columns. */
  private record Level(Requirement use, List<Integer> sources) {}

  private final Guard guard;

  /** From the table up. */
  private final List<Level> levels = new ArrayList<>();

  private final SqlNode mention;
  private final Carried carried;
  private final FromClause clause;
  private final BoundQuery.Output rowId = new BoundQuery.Output("", null);

  private Target(SqlNode mention, Environment environment) {
    this.mention = mention;
    guard = environment.binding().guard();
    FromClause plain =
        mention instanceof SqlIdentifier name
            ? environment
                .binding()
                .descend(name, () -> new TableBinder(environment).bindTarget(name))
            : new FromBinder(environment).bind(mention);
    carried = carry(plain.plan(), environment);
    requireEveryLevel();
    FromClause.Table named = plain.tables().get(0);
    List<BoundQuery.Output> outputs = new ArrayList<>(named.columns());
    outputs.addAll(Collections.nCopies(table().columns().size(), new BoundQuery.Output("", null)));
    outputs.add(rowId);
    clause = FromClause.of(new BoundQuery(carried.plan(), outputs), named.name());
  }

  /** Binds the mention, so that binding the FROM clause around it finds it done. */
  static Target at(SqlNode mention, Environment environment) {
    Target target = new Target(mention, environment);
    environment.binding().changing(target);
    return target;
  }

  /** For statements that work on nothing but a table. */
  static LocalTable table(ObjectName name, Environment environment) {
    if (name.schema() != null && Schema.isReserved(name.schema())) {
      throw new SluiceException(ErrorCode.PERMISSION_DENIED, SYSTEM_VIEW).at(name.position());
    }
    Relation relation =
        environment
            .binding()
            .catalog()
            .findRelation(name, environment.scope())
            .orElseThrow(() -> TableBinder.notFound(name));
    if (relation instanceof LocalTable table) {
      return table;
    }
    throw notLocal(name.toString(), relation).at(name.position());
  }

  /** A table under its bare name. A column beyond its own is the row's id. */
  static FromClause read(LocalTable table, List<Column> columns, Environment environment) {
    RelNode scan =
        LogicalTableScan.create(
            environment.binding().cluster(),
            new NamedTable(
                environment.binding().catalog().schemaOf(table).name() + "." + table.name(),
                columns,
                new NamedTable.Stored(table)),
            List.of());
    return FromClause.of(
        new BoundQuery(
            scan,
            columns.stream().map(column -> new BoundQuery.Output(column.name(), null)).toList()),
        List.of(table.name()));
  }

  LocalTable table() {
    return carried.table();
  }

  FromClause clause() {
    return clause;
  }

  /**
   * Checks a change against the table, and against each view that it goes through.
   *
   * @param updated the places of the table's columns that are set, as far as they are known
   */
  void require(Modification.Effect effect, Collection<Integer> updated) {
    Permission permission = Permission.valueOf(effect.name());
    for (Level level : levels) {
      guard.require(level.use().with(permission, Requirement.ANY_COLUMN));
      List<Column> columns = guard.catalog().get(Relation.class, level.use().objectId()).columns();
      for (int i = 0; i < columns.size(); i++) {
        if (updated.contains(level.sources().get(i))) {
          guard.require(level.use().with(permission, columns.get(i).name()));
        }
      }
    }
  }

  /** The place in the table of the column that SET names. */
  int columnIndex(SqlIdentifier name, FromClause from) {
    FromClause.Table exposed = in(from);
    List<String> qualifier = Util.skipLast(name.names);
    if (!exposed.isCalled(qualifier) && !clause.tables().get(0).isCalled(qualifier)) {
      throw Nodes.error(
          name,
          ErrorCode.COLUMN_NOT_FOUND,
          "SET takes columns of %s only, not %s.".formatted(exposed.exposedName(), name));
    }
    String column = Util.last(name.names);
    int place =
        Iterables.indexOf(exposed.columns(), output -> output.name().equalsIgnoreCase(column));
    if (place < 0) {
      throw Nodes.error(
          name,
          ErrorCode.COLUMN_NOT_FOUND,
          "The table %s has no column '%s'.".formatted(exposed.exposedName(), column));
    }
    int index = carried.sources().get(place);
    if (index < 0) {
      throw Nodes.error(
          name,
          ErrorCode.INVALID_QUERY,
          "'%s' is computed, so it cannot be set.".formatted(column));
    }
    return index;
  }

  FromClause.Table in(FromClause from) {
    return from.tables().stream()
        .filter(each -> each.columns().stream().anyMatch(this::isRowId))
        .findAny()
        .orElseThrow();
  }

  /** The table's columns, and then the row's id. */
  List<RexNode> columnsIn(FromClause from) {
    int last =
        Iterables.indexOf(
            from.tables().stream().flatMap(each -> each.columns().stream()).toList(),
            this::isRowId);
    return Rex.columns(from.plan()).subList(last - table().columns().size(), last + 1);
  }

  @SuppressWarnings("ReferenceEquality") // Any other column without a name is equal to it.
  private boolean isRowId(BoundQuery.Output column) {
    return column == rowId;
  }

  @SuppressWarnings("ReferenceEquality") // The same name may stand at other places.
  boolean isAt(SqlNode node) {
    return node == mention;
  }

  /** Each level must lie in the text of the one above, or someone's rights would go unasked. */
  private void requireEveryLevel() {
    List<Integer> modules = levels.stream().map(level -> level.use().moduleId()).toList();
    List<@Nullable Integer> above = new ArrayList<>();
    levels.stream().skip(1).forEach(level -> above.add(level.use().objectId()));
    above.add(null);
    if (!modules.equals(above)) {
      throw Nodes.unsupported(mention, "Changing rows through this query");
    }
  }

  private Carried carry(RelNode plan, Environment environment) {
    Carried result = carryThrough(plan, environment);
    environment
        .binding()
        .useAt(plan)
        .ifPresent(use -> levels.add(new Level(use, result.sources())));
    return result;
  }

  private Carried carryThrough(RelNode plan, Environment environment) {
    if (plan instanceof TableScan scan) {
      return scanned(((NamedTable) scan.getTable()).content(), environment);
    }
    if (!(plan instanceof Project
        || plan instanceof Filter
        || plan instanceof Sort
        || plan instanceof Barrier)) {
      throw Nodes.error(
          mention,
          ErrorCode.NOT_SUPPORTED,
          "Rows cannot be changed through a query that joins, groups or combines them. Name the table, and join it to the query.");
    }
    Carried input = carry(plan.getInput(0), environment);
    if (!(plan instanceof Project project)) {
      return new Carried(
          input.table(), plan.copy(plan.getTraitSet(), List.of(input.plan())), input.sources());
    }
    List<RexNode> values = new ArrayList<>(project.getProjects());
    values.addAll(Util.skip(Rex.columns(input.plan()), input.sources().size()));
    return new Carried(
        input.table(),
        Plans.project(input.plan(), values),
        project.getProjects().stream()
            .map(
                value ->
                    value instanceof RexInputRef column
                        ? input.sources().get(column.getIndex())
                        : Integer.valueOf(-1))
            .toList());
  }

  private Carried scanned(NamedTable.Content content, Environment environment) {
    if (content instanceof NamedTable.Files) {
      throw Nodes.unsupported(mention, "Changing the rows of an OPENROWSET");
    }
    if (!(content instanceof NamedTable.Stored stored)) {
      throw Nodes.error(mention, ErrorCode.PERMISSION_DENIED, SYSTEM_VIEW);
    }
    if (!(stored.relation() instanceof LocalTable table)) {
      throw Nodes.place(notLocal(stored.relation().name(), stored.relation()), mention);
    }
    List<Column> columns = new ArrayList<>(table.columns());
    columns.add(new Column("$row", DataType.BIGINT, false));
    RelNode rows = read(table, columns, environment).plan();
    List<RexNode> values = new ArrayList<>(Util.skipLast(Rex.columns(rows)));
    values.addAll(Rex.columns(rows));
    return new Carried(
        table,
        Plans.project(rows, values),
        IntStream.range(0, table.columns().size()).boxed().toList());
  }

  private static SluiceException notLocal(String name, Relation relation) {
    return new SluiceException(
        ErrorCode.NOT_SUPPORTED,
        "%s is %s, and this statement works on local tables only."
            .formatted(name, relation instanceof View ? "a view" : "an external table"));
  }
}
