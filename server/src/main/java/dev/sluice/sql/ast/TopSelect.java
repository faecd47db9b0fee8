package dev.sluice.sql.ast;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/** A SELECT with a TOP clause. */
public final class TopSelect extends SqlSelect {
  /** {@code TOP (count) [PERCENT] [WITH TIES]}. */
  public record Top(SqlNode count, boolean percent, boolean withTies) {}

  private final Top top;

  public TopSelect(SqlSelect select, Top top) {
    super(
        select.getParserPosition(),
        (SqlNodeList) select.getOperandList().get(0),
        select.getSelectList(),
        select.getFrom(),
        select.getWhere(),
        select.getGroup(),
        select.getHaving(),
        select.getWindowList(),
        select.getQualify(),
        null,
        null,
        null,
        null);
    this.top = top;
  }

  public Top top() {
    return top;
  }
}
