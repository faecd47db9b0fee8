package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableList;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.function.WindowFunctions;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBounds;

/**
 * The order in which an export's rows are written. Values are ordered exactly, whatever their
 * collation, since that is how folders and Parquet's statistics tell them apart.
 *
 * @param partition the columns whose equal values must come together, by index
 * @param sort the columns that order the rows of a partition
 * @param interleaved whether all of those count equally (a Z-order), rather than the first most
 */
public record ExportOrder(List<Integer> partition, List<Integer> sort, boolean interleaved) {
  private static final int KEY_BITS = 60;
  private static final int MOST_BITS_PER_COLUMN = 20;

  /** Ranks, so that each column fills its bits evenly whatever its type and skew. */
  private static final ScalarOperator SCALED_RANK =
      ScalarOperator.of("SCALED_RANK", "floor($0 * $1)");

  private static final ScalarOperator INTERLEAVE =
      ScalarOperator.of("INTERLEAVE_BITS", call -> interleaving(call.getOperands().size()));

  public RelNode apply(RelNode rows) {
    int width = rows.getRowType().getFieldCount();
    if (!interleaved) {
      return sorted(rows, sort);
    }
    RexNode highest = Literals.of((double) ((1 << bits(sort.size())) - 1));
    RelNode ranked =
        append(
            rows,
            sort.stream()
                .map(column -> Rex.call(SCALED_RANK, DataType.BIGINT, rank(rows, column), highest))
                .toList());
    List<RexNode> ranks = Rex.columns(ranked).subList(width, width + sort.size());
    RelNode keyed = append(ranked, List.of(Rex.call(INTERLEAVE, DataType.BIGINT, ranks)));
    return Plans.keep(sorted(keyed, List.of(width + sort.size())), width);
  }

  private RelNode sorted(RelNode rows, List<Integer> columns) {
    return Plans.sort(
        rows,
        Stream.concat(partition.stream(), columns.stream())
            .map(
                column ->
                    new RelFieldCollation(
                        column,
                        RelFieldCollation.Direction.ASCENDING,
                        RelFieldCollation.NullDirection.FIRST))
            .toList(),
        null,
        null);
  }

  private RexNode rank(RelNode rows, int column) {
    return Rex.BUILDER.makeOver(
        Rex.TYPES.create(DataType.FLOAT, false),
        WindowFunctions.PERCENT_RANK,
        List.of(),
        partition.stream().map(key -> Rex.column(rows, key)).toList(),
        ImmutableList.of(new RexFieldCollation(Rex.column(rows, column), Set.of())),
        RexWindowBounds.UNBOUNDED_PRECEDING,
        RexWindowBounds.CURRENT_ROW,
        false,
        true,
        false,
        false,
        false);
  }

  private static RelNode append(RelNode rows, List<RexNode> values) {
    return Plans.project(rows, Stream.concat(Rex.columns(rows).stream(), values.stream()).toList());
  }

  private static int bits(int columns) {
    return Math.min(MOST_BITS_PER_COLUMN, KEY_BITS / columns);
  }

  private static String interleaving(int columns) {
    return IntStream.range(0, columns * bits(columns))
        .mapToObj(
            place ->
                "((($%s >> %s) & 1) << %s)"
                    .formatted(columns - 1 - place % columns, place / columns, place))
        .collect(Collectors.joining(" | "));
  }
}
