package dev.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

/** The WINDOW clause of one SELECT. A window may build on another, by adding what that lacks. */
final class NamedWindows {
  private static final int MOST_WINDOWS = 256;

  private final Map<String, SqlWindow> byName = new HashMap<>();

  NamedWindows(List<SqlNode> definitions) {
    if (definitions.size() > MOST_WINDOWS) {
      throw Nodes.error(
          definitions.get(MOST_WINDOWS),
          ErrorCode.LIMIT_EXCEEDED,
          "WINDOW may define %s windows. Define fewer.".formatted(MOST_WINDOWS));
    }
    List<SqlWindow> windows = definitions.stream().map(SqlWindow.class::cast).toList();
    List<String> names =
        Nodes.distinctNames(
            windows.stream().<SqlNode>map(window -> requireNonNull(window.getDeclName())).toList(),
            "WINDOW");
    for (int i = 0; i < names.size(); i++) {
      byName.put(Nodes.fold(names.get(i)), windows.get(i));
    }
    windows.forEach(this::resolve);
  }

  /** What follows OVER, written out in full. */
  SqlWindow resolve(SqlNode over) {
    SqlWindow window = over instanceof SqlIdentifier name ? find(name) : (SqlWindow) over;
    for (int steps = 0; window.getRefName() != null; steps++) {
      if (steps > byName.size()) {
        throw Nodes.error(
            over,
            ErrorCode.INVALID_QUERY,
            "The windows of WINDOW refer to each other in a circle.");
      }
      window = merge(window, find(window.getRefName()));
    }
    return window;
  }

  private SqlWindow find(SqlIdentifier name) {
    SqlWindow window = byName.get(Nodes.fold(name.getSimple()));
    if (window == null) {
      throw Nodes.error(
          name,
          ErrorCode.INVALID_QUERY,
          "There is no window called '%s'. Define it in this SELECT's WINDOW clause."
              .formatted(name.getSimple()));
    }
    return window;
  }

  private static SqlWindow merge(SqlWindow own, SqlWindow base) {
    SqlWindow partitioned =
        either(own, base, "PARTITION BY", window -> !window.getPartitionList().isEmpty());
    SqlWindow ordered = either(own, base, "ORDER BY", window -> !window.getOrderList().isEmpty());
    SqlWindow framed = either(own, base, "ROWS or RANGE", window -> window.getLowerBound() != null);
    return SqlWindow.create(
        null,
        base.getRefName(),
        partitioned.getPartitionList(),
        ordered.getOrderList(),
        SqlLiteral.createBoolean(framed.isRows(), own.getParserPosition()),
        framed.getLowerBound(),
        framed.getUpperBound(),
        null,
        framed.getExclude(),
        own.getParserPosition());
  }

  private static SqlWindow either(
      SqlWindow own, SqlWindow base, String part, Predicate<SqlWindow> has) {
    if (has.test(own) && has.test(base)) {
      throw Nodes.error(
          own,
          ErrorCode.INVALID_QUERY,
          "This window and the one that it names both have %s. Remove one.".formatted(part));
    }
    return has.test(own) ? own : base;
  }
}
