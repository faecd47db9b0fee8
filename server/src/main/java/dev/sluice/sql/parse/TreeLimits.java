package dev.sluice.sql.parse;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.ast.TopSelect;
import dev.sluice.sql.parse.support.Errors;
import dev.sluice.sql.parse.support.Limits;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Refuses a tree that later stages could not walk: one too deep, or far larger than its text. */
final class TreeLimits {
  /** A simple CASE repeats its value in each WHEN, so nesting them multiplies the tree. */
  private static final int SPARE_NODES = 1_000_000;

  private long nodesLeft;

  TreeLimits(String sql) {
    nodesLeft = SPARE_NODES + 2L * sql.length();
  }

  void check(Statement statement) {
    if (statement instanceof Statement.Query query) {
      check(query.query());
    } else if (statement instanceof Statement.Insert insert) {
      check(insert.source());
    } else if (statement instanceof Modification modification) {
      modification.nodes().forEach(this::check);
    } else if (statement instanceof Statement.CreateTableAs create) {
      check(create.query());
    } else if (statement instanceof Statement.Export export) {
      check(export.query());
    } else if (statement instanceof Definition.DefineView view) {
      check(view.query());
    } else if (statement instanceof Statement.Explain explain) {
      check(explain.statement());
    }
  }

  void check(SqlNode root) {
    List<SqlNode> level = List.of(root);
    for (int depth = 1; !level.isEmpty(); depth++) {
      if (depth > Limits.TREE_DEPTH) {
        throw exceeded(
            "The statement chains more than %s operators or joins. Split it up."
                .formatted(Limits.TREE_DEPTH),
            level.get(0));
      }
      List<SqlNode> below = new ArrayList<>();
      for (SqlNode node : level) {
        addChildren(node, below);
      }
      level = below;
    }
  }

  private void addChildren(SqlNode node, List<SqlNode> below) {
    if (node instanceof TopSelect select) {
      below.add(select.top().count());
    }
    List<SqlNode> children = List.of();
    if (node instanceof SqlCall call) {
      children = call.getOperandList();
    } else if (node instanceof SqlNodeList list) {
      children = list;
    }
    for (SqlNode child : children) {
      if (child != null) {
        below.add(child);
        nodesLeft--;
      }
    }
    if (nodesLeft < 0) {
      throw exceeded(
          "CASE values are repeated too often. Compute the inner value in a subquery.", node);
    }
  }

  private static SluiceException exceeded(String problem, SqlNode node) {
    return new SluiceException(ErrorCode.LIMIT_EXCEEDED, problem)
        .at(Errors.position(node.getParserPosition()));
  }
}
