package dev.sluice.sql.parse.support;

import com.google.common.collect.Sets;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.ast.TopSelect;
import dev.sluice.sql.ast.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;

/** Gathers the {@code @v = value} items of a SELECT, and turns the statement into an assignment. */
public final class SelectAssignments {
  private final List<Control.Assignment> items = new ArrayList<>();

  /** Returns what stands in the select list in the item's place. */
  public SqlNode add(Control.Assignment item) {
    items.add(item);
    return item.value();
  }

  /** The statement that has just been read, or the assignment that it turned out to be. */
  public Statement resolve(Statement statement, SourceToken start) {
    if (items.isEmpty()) {
      return statement;
    }
    List<Control.Assignment> assignments = List.copyOf(items);
    items.clear();
    if (!(statement instanceof Statement.Query query)
        || !(body(query.query()) instanceof SqlSelect select)
        || !select
            .getSelectList()
            .getList()
            .equals(assignments.stream().map(Control.Assignment::value).toList())) {
      throw misplaced(start);
    }
    if (query.query() instanceof SqlSelect && isBare(select)) {
      return new Control.Assign(assignments);
    }
    List<Variable> targets = assignments.stream().map(Control.Assignment::target).toList();
    Set<Integer> assigned = new HashSet<>();
    Set<Integer> read = new HashSet<>();
    for (Control.Assignment assignment : assignments) {
      Set<Integer> slots = slotsIn(assignment.value());
      if (slots.stream().anyMatch(assigned::contains)) {
        throw Errors.unsupported("Reading a variable that the same SELECT has just set", start);
      }
      read.addAll(slots);
      assigned.add(assignment.target().slot());
    }
    return new Control.AssignRow(targets, query, !Collections.disjoint(read, assigned));
  }

  /** Fails if a subquery that has just been read assigned a variable. */
  public void requireNone(SourceToken start) {
    if (!items.isEmpty()) {
      throw misplaced(start);
    }
  }

  private static SluiceException misplaced(SourceToken start) {
    return Errors.invalid(
        "Only an outermost SELECT can assign variables, and then every item must be an assignment.",
        start);
  }

  private static SqlNode body(SqlNode query) {
    if (query instanceof SqlOrderBy ordered) {
      return body(ordered.query);
    }
    return query instanceof SqlWith with ? body(with.body) : query;
  }

  private static boolean isBare(SqlSelect select) {
    return !(select instanceof TopSelect)
        && select.getFrom() == null
        && select.getWhere() == null
        && select.getGroup() == null
        && select.getHaving() == null;
  }

  /** Without recursion, since the tree's depth has not been checked yet. */
  private static Set<Integer> slotsIn(SqlNode expression) {
    Set<Integer> slots = new HashSet<>();
    Set<SqlNode> seen = Sets.newIdentityHashSet();
    Deque<SqlNode> unread = new ArrayDeque<>(List.of(expression));
    while (!unread.isEmpty()) {
      SqlNode node = unread.pop();
      List<SqlNode> below = List.of();
      if (node instanceof SqlDynamicParam parameter && parameter.getIndex() < 0) {
        slots.add(Variable.slotOf(parameter.getIndex()));
      } else if (node instanceof SqlCall call) {
        below = call.getOperandList();
      } else if (node instanceof SqlNodeList list) {
        below = list;
      }
      below.stream().filter(child -> child != null && seen.add(child)).forEach(unread::push);
    }
    return slots;
  }
}
