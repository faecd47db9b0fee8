package dev.sluice.plan.remote;

import dev.sluice.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A value in a source's SQL.
 *
 * @param type what the source holds, which may be narrower than the plan's type for it
 * @param exact whether the source may compute on it
 * @param bare for a table's column, the plain name by which an index can be used
 */
record Term(
    String sql, DataType type, boolean exact, boolean nullable, Form form, @Nullable Bare bare) {
  /** What may be done with the SQL without putting it in a sub-select first. */
  enum Form {
    /** NULL when its row is missing from an outer join. */
    COLUMN,
    /** Would be read as a position in GROUP BY and ORDER BY. */
    CONSTANT,
    COMPUTED
  }

  /**
   * A column by its name alone.
   *
   * @param isKey whether it leads the table's primary key
   */
  record Bare(String sql, boolean isKey) {}

  static Term computed(String sql, DataType type) {
    return new Term(sql, type, true, true, Form.COMPUTED, null);
  }

  Term orNull() {
    return new Term(sql, type, exact, true, form, bare);
  }

  /** As the column of a sub-select. */
  Term renamed(String name) {
    return new Term(name, type, exact, nullable, Form.COLUMN, null);
  }

  Term requireExact() {
    if (!exact) {
      throw new Unsendable(
          "the source does not hold this " + type.kind().sqlName() + " as the gateway reads it");
    }
    return this;
  }
}
