package dev.sluice.plan.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.sluice.need.Condition;
import dev.sluice.need.Need;
import dev.sluice.need.Point;
import dev.sluice.need.ValueSet;
import dev.sluice.sql.algebra.ExpressionText;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** What a plan asks of a table's files, as EXPLAIN shows it. */
public final class NeedText {
  private static final int RANGES_SHOWN = 10;

  private final RelNode scan;
  private final List<String> names;

  private NeedText(RelNode scan) {
    this.scan = scan;
    this.names = scan.getRowType().getFieldNames();
  }

  /** Empty if it asks for everything. */
  public static Optional<String> of(Need need, RelNode scan) {
    NeedText text = new NeedText(scan);
    List<String> parts = new ArrayList<>();
    if (need.columns().size() < text.names.size()) {
      parts.add(
          need.columns().isEmpty()
              ? "no columns"
              : "columns " + need.columns().stream().map(text.names::get).collect(joining(", ")));
    }
    if (need.condition().canPrune()) {
      parts.add("rows where " + text.condition(need.condition(), false));
    }
    if (need.rows() != Need.ALL_ROWS) {
      parts.add("the first " + need.rows());
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of("Asks for " + String.join("; ", parts));
  }

  private String condition(Condition condition, boolean nested) {
    if (condition instanceof Condition.All all) {
      return all.parts().stream()
          .filter(Condition::canPrune)
          .map(part -> condition(part, true))
          .collect(joining(" AND "));
    }
    if (condition instanceof Condition.Any any) {
      return either(any.parts().stream().map(part -> condition(part, false)).toList(), nested);
    }
    if (condition instanceof Condition.In in) {
      boolean isText = Rex.kind(Rex.column(scan, in.column())).isText();
      return either(alternatives(names.get(in.column()), in.values(), isText), nested);
    }
    if (condition instanceof Condition.Parsed parsed) {
      String name = "CAST(%s AS %s)".formatted(names.get(parsed.column()), parsed.type());
      return either(alternatives(name, parsed.values(), false), nested);
    }
    return ((Condition.Computed) condition).expression().text();
  }

  private static String either(List<String> alternatives, boolean nested) {
    String text = alternatives.isEmpty() ? "FALSE" : String.join(" OR ", alternatives);
    return nested && alternatives.size() > 1 ? "(" + text + ")" : text;
  }

  private static List<String> alternatives(String name, ValueSet values, boolean isText) {
    List<String> alternatives = new ArrayList<>();
    values.ranges().asRanges().stream()
        .limit(RANGES_SHOWN)
        .forEach(range -> alternatives.add(range(name, range, isText)));
    if (values.ranges().asRanges().size() > RANGES_SHOWN) {
      alternatives.add((values.ranges().asRanges().size() - RANGES_SHOWN) + " more");
    }
    if (values.hasNull()) {
      alternatives.add(name + " IS NULL");
    }
    return alternatives;
  }

  private static String range(String name, Range<Point> range, boolean isText) {
    if (ValueSet.isPoint(range)) {
      return name + " = " + value(range.lowerEndpoint(), isText);
    }
    List<String> bounds = new ArrayList<>();
    if (range.hasLowerBound()) {
      String sign = range.lowerBoundType() == BoundType.OPEN ? " > " : " >= ";
      bounds.add(name + sign + value(range.lowerEndpoint(), isText));
    }
    if (range.hasUpperBound()) {
      String sign = range.upperBoundType() == BoundType.OPEN ? " < " : " <= ";
      bounds.add(name + sign + value(range.upperEndpoint(), isText));
    }
    return bounds.isEmpty() ? name + " IS NOT NULL" : String.join(" AND ", bounds);
  }

  private static String value(Point point, boolean isText) {
    return ExpressionText.literal(isText ? new String(point.bytes(), UTF_8) : point.value());
  }
}
