package dev.sluice.sql.expr;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Collation;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Which collation applies where text meets text: a COLLATE clause, else the columns'. */
public final class Collations {
  public static final ScalarOperator COLLATE = ScalarOperator.of("COLLATE", "$0");

  private Collations() {}

  public static RexNode collate(RexNode value, Collation collation) {
    RexNode text = Rex.isUntyped(value) ? Conversions.toText(value) : value;
    if (!Rex.kind(text).isText()) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH, "COLLATE applies to text, not to " + Rex.type(text) + ".");
    }
    return Rex.call(COLLATE, Rex.type(text).withCollation(collation), text);
  }

  /** Null if all values are constants, which take the database's collation. */
  public static @Nullable Collation of(List<RexNode> values) {
    List<RexNode> collated =
        values.stream().filter(value -> Rex.type(value).collation() != null).toList();
    if (collated.isEmpty()) {
      return null;
    }
    Collation first = collationOf(collated.get(0));
    Optional<Collation> rival =
        collated.stream()
            .map(Collations::collationOf)
            .filter(other -> !first.comparesLike(other))
            .findFirst();
    if (rival.isEmpty()) {
      return first;
    }
    List<RexNode> explicit = collated.stream().filter(Collations::isExplicit).toList();
    List<RexNode> columns = collated.stream().filter(Collations::readsColumn).toList();
    if (explicit.isEmpty() && !columns.isEmpty() && columns.size() < collated.size()) {
      // A name that a function gives, as USER_NAME does, yields to the column that it meets.
      return of(columns);
    }
    if (explicit.isEmpty() || explicit.size() == collated.size()) {
      throw new SluiceException(
          ErrorCode.COLLATION_CONFLICT,
          "The collations %s and %s conflict. Add COLLATE to one side to choose."
              .formatted(first.name(), rival.get().name()));
    }
    return of(explicit);
  }

  private static boolean readsColumn(RexNode value) {
    return !RexUtil.isConstant(value)
        || (value instanceof RexCall call
            && (call.getOperator() instanceof OuterRow.Value
                || call.getOperator() instanceof Subquery
                || call.getOperands().stream().anyMatch(Collations::readsColumn)));
  }

  private static Collation collationOf(RexNode value) {
    return requireNonNull(Rex.type(value).collation());
  }

  private static boolean isExplicit(RexNode value) {
    return value instanceof RexCall call
        && Rex.kind(call).isText()
        && (Rex.isCall(call, COLLATE)
            || call.getOperands().stream().anyMatch(Collations::isExplicit));
  }
}
