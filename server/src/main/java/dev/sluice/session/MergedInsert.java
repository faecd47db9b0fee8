package dev.sluice.session;

import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Turns many runs of a one-row INSERT into one run, with one plan and one commit.
 *
 * <pre>
 * INSERT t VALUES (?0, 'a'), twice   becomes   INSERT t VALUES (?0, 'a'), (?1, 'a')
 * </pre>
 */
final class MergedInsert {
  private MergedInsert() {}

  /** Empty unless the row holds only parameters and literals, which cannot see earlier rows. */
  static Optional<Script> of(Script script, int runs) {
    if (script.statements().size() != 1
        || !(script.statements().get(0).statement() instanceof Statement.Insert insert)
        || insert.source().getKind() != SqlKind.VALUES) {
      return Optional.empty();
    }
    SqlCall values = (SqlCall) insert.source();
    SqlNode row = values.operand(0);
    List<SqlNode> cells =
        row.getKind() == SqlKind.ROW ? ((SqlCall) row).getOperandList() : List.of(row);
    if (values.operandCount() != 1 || !cells.stream().allMatch(MergedInsert::isPlain)) {
      return Optional.empty();
    }
    List<SqlNode> rows =
        IntStream.range(0, runs)
            .mapToObj(run -> renumbered(row, cells, run * script.parameterCount()))
            .toList();
    Statement merged =
        new Statement.Insert(
            insert.table(),
            insert.columns(),
            values.getOperator().createCall(values.getParserPosition(), rows),
            insert.hints());
    ParsedStatement parsed = script.statements().get(0);
    return Optional.of(
        new Script(
            List.of(
                new Script.Batch(
                    1,
                    List.of(),
                    List.of(new ParsedStatement(merged, parsed.text(), parsed.position())))),
            runs * script.parameterCount()));
  }

  private static boolean isPlain(SqlNode cell) {
    return cell instanceof SqlDynamicParam || cell instanceof SqlLiteral;
  }

  private static SqlNode renumbered(SqlNode row, List<SqlNode> cells, int first) {
    return SqlStdOperatorTable.ROW.createCall(
        row.getParserPosition(),
        cells.stream()
            .map(
                cell ->
                    cell instanceof SqlDynamicParam parameter
                        ? new SqlDynamicParam(
                            first + parameter.getIndex(), cell.getParserPosition())
                        : cell)
            .toList());
  }
}
