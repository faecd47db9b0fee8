package dev.sluice.sql.bind;

import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;

/** The columns of a table that is made from a query. */
public final class NewColumns {
  private NewColumns() {}

  /**
   * As in T-SQL, a computed column allows NULL unless it is a literal or ISNULL is around it, even
   * where the query cannot give one. Scripts count on storing one later.
   *
   * @param names empty to keep the query's
   */
  public static List<Column> of(BoundQuery query, SqlNode source, List<String> names) {
    List<Column> columns = (names.isEmpty() ? query : query.renamed(names, "The query")).columns();
    List<SqlNode> items = selectList(source);
    List<Column> result = new ArrayList<>();
    for (Column column : columns) {
      BoundQuery.Output output = query.outputs().get(result.size());
      // With a star in the list, places do not line up, and only an alias tells an item.
      Stream<SqlNode> item =
          items.size() == columns.size()
              ? Stream.of(items.get(result.size()))
              : items.stream()
                  .filter(
                      each ->
                          each.getKind() == SqlKind.AS
                              && ((SqlCall) each)
                                  .<SqlIdentifier>operand(1)
                                  .getSimple()
                                  .equals(output.name()));
      boolean keeps = output.origin() != null || item.anyMatch(NewColumns::keepsNotNull);
      result.add(keeps ? column : new Column(column.name(), column.type(), true));
    }
    return result;
  }

  private static boolean keepsNotNull(SqlNode item) {
    SqlNode value = SqlUtil.stripAs(item);
    return value instanceof SqlLiteral
        || (value instanceof SqlCall call
            && call.getOperator().getName().equalsIgnoreCase("ISNULL"));
  }

  private static List<SqlNode> selectList(SqlNode query) {
    if (query instanceof SqlWith with) {
      return selectList(with.body);
    }
    if (query instanceof SqlOrderBy ordered) {
      return selectList(ordered.query);
    }
    return query instanceof SqlSelect select ? select.getSelectList() : List.of();
  }
}
