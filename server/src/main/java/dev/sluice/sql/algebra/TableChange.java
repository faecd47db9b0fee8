package dev.sluice.sql.algebra;

import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.ast.Modification.Effect;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * What one statement does to a local table.
 *
 * @param rows the table's columns, in its order and types. Unless rows are only inserted, two more
 *     follow: the engine's id of the row to change, and the code of the {@link Effect}.
 * @param updatedColumns the places of the columns that an update sets
 * @param generatesIdentity whether inserted rows still lack their IDENTITY value
 * @param mayRepeatRows whether a row could be named twice, which is an error
 */
public record TableChange(
    LocalTable table,
    RelNode rows,
    Set<Effect> effects,
    List<Integer> updatedColumns,
    boolean generatesIdentity,
    boolean mayRepeatRows,
    List<Violation> violations) {

  /**
   * A rule to test once the rows are written.
   *
   * @param rows empty if the rule holds; otherwise the offending values, as text
   * @param problem a sentence, which those values follow
   */
  public record Violation(RelNode rows, ErrorCode code, String problem) {}

  public boolean onlyInserts() {
    return effects.equals(Set.of(Effect.INSERT));
  }

  /** The same change, with other plans. */
  public TableChange with(RelNode newRows, List<Violation> newViolations) {
    return new TableChange(
        table, newRows, effects, updatedColumns, generatesIdentity, mayRepeatRows, newViolations);
  }
}
