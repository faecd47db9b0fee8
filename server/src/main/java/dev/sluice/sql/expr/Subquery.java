package dev.sluice.sql.expr;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/**
 * A query inside an expression. The call's operands are the values of its {@link OuterRow},
 * followed, for {@link Form#ANY}, by the value that is compared with its rows.
 */
public final class Subquery extends SqlFunction {
  /** What is asked of the rows. */
  public enum Form {
    SCALAR,
    EXISTS,
    /** Whether the comparison holds for any row. IN is {@code = ANY}. */
    ANY
  }

  private final Form form;
  private final SqlKind comparison;
  private final RelNode query;
  private final OuterRow outerRow;

  public Subquery(Form form, SqlKind comparison, RelNode query, OuterRow outerRow) {
    // Calcite tells operators apart by name.
    super(
        "SUBQUERY" + outerRow.id() + "_" + query.getId(),
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.form = form;
    this.comparison = comparison;
    this.query = query;
    this.outerRow = outerRow;
  }

  public Form form() {
    return form;
  }

  public SqlKind comparison() {
    return comparison;
  }

  public RelNode query() {
    return query;
  }

  public OuterRow outerRow() {
    return outerRow;
  }

  public Subquery withQuery(RelNode newQuery) {
    return new Subquery(form, comparison, newQuery, outerRow);
  }
}
