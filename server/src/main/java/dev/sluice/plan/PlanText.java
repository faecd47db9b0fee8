package dev.sluice.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.lake.Share;
import dev.sluice.need.Need;
import dev.sluice.plan.files.NeedText;
import dev.sluice.plan.pushdown.KnownRows;
import dev.sluice.plan.pushdown.RemoteQuery;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.ExpressionText;
import dev.sluice.sql.algebra.FunctionRows;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;

/** A plan as EXPLAIN shows it: one line for each step, with its inputs indented below. */
public final class PlanText {
  private static final String INDENT = "  ";

  private final Catalog catalog;
  private final Map<TableScan, Need> needs;
  private final Function<TableScan, Optional<Share>> shares;
  private final boolean hasRun;
  private final boolean conceals;
  private final List<String> lines = new ArrayList<>();
  private final Map<OuterRow, List<String>> outerRows = new HashMap<>();

  private PlanText(
      Catalog catalog,
      Map<TableScan, Need> needs,
      Function<TableScan, Optional<Share>> shares,
      boolean hasRun,
      boolean conceals) {
    this.shares = shares;
    this.conceals = conceals;
    this.needs = needs;
    this.catalog = catalog;
    this.hasRun = hasRun;
  }

  /**
   * For a plan that has run, it adds what each source delivered.
   *
   * @param conceals whether to leave out the counts and keys that could tell of hidden rows
   */
  public static List<String> lines(
      RelNode plan,
      Catalog catalog,
      Map<TableScan, Need> needs,
      Function<TableScan, Optional<Share>> shares,
      boolean hasRun,
      boolean conceals) {
    PlanText text = new PlanText(catalog, needs, shares, hasRun, conceals);
    text.add(plan, "");
    return text.lines;
  }

  private void add(RelNode node, String indent) {
    if (node instanceof RemoteQuery query) {
      String rows =
          hasRun ? query.measurements() : "about " + (long) Math.ceil(query.rows()) + " rows";
      lines.add(
          indent
              + "Query %s (%s): %s"
                  .formatted(
                      query.source().name(), query.source().dialect().name(), counted(rows)));
      lines.add(indent + INDENT + "SQL: " + (conceals && hasRun ? "withheld" : query.sql()));
      query.notes().forEach(note -> lines.add(indent + INDENT + note));
    } else if (node instanceof KnownRows known) {
      lines.add(indent + "Read first, for its keys: " + counted(known.rows().size() + " rows"));
      add(known.step(), indent + INDENT);
    } else {
      addStep(node, indent);
    }
  }

  private String counted(String rows) {
    return conceals ? "rows withheld" : rows;
  }

  private void addStep(RelNode node, String indent) {
    List<String> columns =
        node.getInputs().stream()
            .flatMap(input -> input.getRowType().getFieldNames().stream())
            .toList();
    ExpressionText expressions = new ExpressionText(columns, outerRows);
    lines.add(indent + describe(node, expressions));
    if (node instanceof TableScan scan && needs.containsKey(scan)) {
      NeedText.of(needs.get(scan), scan).ifPresent(asked -> lines.add(indent + INDENT + asked));
    }
    if (node instanceof TableScan scan && hasRun && !conceals) {
      shares.apply(scan).ifPresent(share -> lines.add(indent + INDENT + ShareText.of(share)));
    }
    node.getInputs().forEach(input -> add(input, indent + INDENT));
    for (Subquery subquery : expressions.subqueries()) {
      lines.add(indent + INDENT + "Subquery " + subquery.outerRow().id());
      add(subquery.query(), indent + INDENT + INDENT);
    }
  }

  private String describe(RelNode node, ExpressionText text) {
    if (node instanceof TableScan scan) {
      return table((NamedTable) scan.getTable());
    }
    if (node instanceof Filter filter) {
      return "Filter " + text.of(filter.getCondition());
    }
    if (node instanceof Project project) {
      return "Select "
          + Streams.zip(
                  project.getProjects().stream().map(text::of),
                  project.getRowType().getFieldNames().stream(),
                  PlanText::aliased)
              .collect(joining(", "));
    }
    if (node instanceof Join join) {
      return join.getCondition().isAlwaysTrue() && join.getJoinType() == JoinRelType.INNER
          ? "Cross join"
          : "Join (" + join.getJoinType().lowerName + ") on " + text.of(join.getCondition());
    }
    if (node instanceof Apply apply) {
      outerRows.put(apply.outerRow(), apply.captured().stream().map(text::of).toList());
      return apply.joinType() == JoinRelType.LEFT ? "Outer apply" : "Cross apply";
    }
    if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate, text);
    }
    if (node instanceof Sort sort) {
      return sort(sort, text);
    }
    if (node instanceof SetOp operation) {
      return capitalize(operation.kind.lowerName) + (operation.all ? " all" : "");
    }
    if (node instanceof Recursion recursion) {
      return "Recursion of " + recursion.table().name();
    }
    if (node instanceof Recursion.PreviousRows previous) {
      return "Previous rows of " + previous.table().name();
    }
    if (node instanceof FunctionRows function) {
      return function.operands().stream()
          .map(text::of)
          .collect(joining(", ", "Rows of " + function.definition().name() + "(", ")"));
    }
    if (node instanceof Barrier barrier && barrier.policy() != null) {
      return "Barrier of security policy " + barrier.policy();
    }
    return node instanceof ValueRows values ? "Values (" + values.rows().size() + ")" : "Barrier";
  }

  private String table(NamedTable table) {
    String name = "Read " + table.getName();
    if (table.content() instanceof NamedTable.Files files) {
      Integer sourceId = files.dataSourceId();
      return "%s (%slocation %s)"
          .formatted(
              name,
              sourceId == null
                  ? ""
                  : "data source " + catalog.get(DataSource.class, sourceId).name() + ", ",
              String.join(", ", files.table().locations()));
    }
    if (table.content() instanceof NamedTable.ViewPart part) {
      return "%s (materialized view, %s)".formatted(name, counted(part.rows() + " rows"));
    }
    if (!(table.content() instanceof NamedTable.Stored stored)) {
      return name + " (system view)";
    }
    if (!(stored.relation() instanceof ExternalTable external)) {
      return name + " (local table)";
    }
    return "%s (data source %s, location %s)"
        .formatted(
            name,
            catalog.get(DataSource.class, external.dataSourceId()).name(),
            external.location());
  }

  private static String aggregate(Aggregate aggregate, ExpressionText text) {
    String calls =
        aggregate.getAggCallList().stream().map(call -> " " + call.getName()).collect(joining(","));
    String sets =
        aggregate.getGroupSets().stream()
            .map(set -> "(" + text.columns(set.asList()) + ")")
            .collect(joining(", "));
    return "Aggregate" + calls + (aggregate.getGroupCount() == 0 ? "" : " by " + sets);
  }

  private static String sort(Sort sort, ExpressionText text) {
    List<String> parts = new ArrayList<>();
    if (sort.fetch != null) {
      parts.add("top " + Plans.count(sort.fetch));
    }
    if (sort.offset != null) {
      parts.add("skip " + Plans.count(sort.offset));
    }
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    if (!keys.isEmpty()) {
      parts.add(
          keys.stream()
              .map(
                  key ->
                      text.columns(List.of(key.getFieldIndex()))
                          + (key.direction.isDescending() ? " DESC" : ""))
              .collect(joining(", ", "sort by ", "")));
    }
    return capitalize(String.join(", ", parts));
  }

  private static String capitalize(String text) {
    return Ascii.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  private static String aliased(String value, String name) {
    return value.equals(name) ? value : value + " AS " + name;
  }
}
