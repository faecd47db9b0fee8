package dev.sluice.engine;

import com.google.common.hash.Hashing;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.expr.Subquery;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/**
 * Digests of logical plans. They are taken from the SQL that the engine would be given, so plans
 * with one digest cannot compute different rows from the same tables.
 */
public final class PlanDigest {
  private PlanDigest() {}

  public static String of(RelNode plan) {
    if (plan instanceof TableScan scan) {
      return NamedTable.keyOf(scan) + " of " + scan.getRowType().getFieldCount() + " columns";
    }
    return digest(printer().select(plan, (sql, type) -> sql + " " + type));
  }

  /** Of a subquery's plan, whatever the values that it is given. */
  public static String of(Subquery subquery, int operands) {
    return digest(
        printer().subquery(subquery, IntStream.range(0, operands).mapToObj(i -> "$" + i).toList()));
  }

  private static PlanPrinter printer() {
    return new PlanPrinter(
        scan -> {
          throw new IllegalArgumentException("A placed plan has no digest");
        },
        false);
  }

  private static String digest(String sql) {
    return Hashing.sha256().hashUnencodedChars(sql).toString();
  }
}
