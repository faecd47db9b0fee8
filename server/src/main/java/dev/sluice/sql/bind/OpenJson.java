package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.FunctionRows;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.TypeNode;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.HostFunction;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.json.JsonPath;
import dev.sluice.sql.json.JsonRows;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** OPENJSON, with its default columns or with those of a WITH clause. */
final class OpenJson {
  private static final DataType TEXT = DataType.nvarchar(DataType.MAX);
  private static final ScalarOperator COLUMN =
      ScalarOperator.of("OPENJSON_COLUMN", HostFunction.JSON_COLUMN.call("$0", "$1", "$2", "$3"));

  private OpenJson() {}

  /** The key, value and type of each property or element. */
  static BoundQuery members(List<RexNode> arguments, RelOptCluster cluster) {
    return TableFunctions.query(rows(arguments, false, cluster));
  }

  /** The given columns of each element of an array, or of an object. */
  static BoundQuery columns(
      List<RexNode> arguments, List<SqlNode> columns, Environment environment) {
    RelNode rows = rows(arguments, true, environment.binding().cluster());
    List<String> names =
        Nodes.distinctNames(
            columns.stream().map(column -> ((SqlCall) column).<SqlNode>operand(0)).toList(),
            "WITH");
    List<RexNode> values =
        columns.stream()
            .map(node -> environment.binding().descend(node, () -> column((SqlCall) node, rows)))
            .toList();
    return TableFunctions.query(Plans.project(rows, values, names));
  }

  private static RelNode rows(
      List<RexNode> arguments, boolean objectIsOneRow, RelOptCluster cluster) {
    RexNode json = Conversions.toText(arguments.get(0));
    RexNode path = arguments.size() > 1 ? Conversions.toText(arguments.get(1)) : Literals.of("$");
    Literals.constant(path, String.class).ifPresent(JsonPath::parse);
    String template =
        "(SELECT e[1], e[2], CAST(e[3] AS INTEGER) FROM (SELECT unnest(from_json(%s, '[[\"VARCHAR\"]]')) AS e))"
            .formatted(HostFunction.JSON_ROWS.call("$0", "$1", Boolean.toString(objectIsOneRow)));
    DataType key =
        DataType.nvarchar(DataType.longestLength(TypeKind.NVARCHAR)).withCollation(Collation.EXACT);
    List<Column> columns =
        List.of(
            new Column("key", key, false),
            new Column("value", TEXT.withCollation(Rex.type(json).collation()), true),
            new Column("type", DataType.INT, false));
    return new FunctionRows(
        cluster, new FunctionRows.Definition("OPENJSON", template, columns), List.of(json, path));
  }

  private static RexNode column(SqlCall definition, RelNode rows) {
    String name = definition.<SqlIdentifier>operand(0).getSimple();
    DataType type = definition.<TypeNode>operand(1).type();
    String written = definition.<SqlLiteral>operand(2).toValue();
    boolean asJson = definition.<SqlLiteral>operand(3).booleanValue();
    if (asJson && !type.withCollation(null).equals(TEXT)) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH, "A column that is AS JSON must be nvarchar(max).");
    }
    if (type.kind().isBinary()) {
      throw Nodes.unsupported(definition, "A binary column in OPENJSON");
    }
    String path = written == null ? JsonRows.pathOf(name) : written;
    JsonPath.parse(path);
    RexNode text = Rex.column(rows, 1);
    DataType found =
        type.collation() == null ? Rex.type(text) : TEXT.withCollation(type.collation());
    List<RexNode> operands =
        List.of(text, Rex.column(rows, 2), Literals.of(path), Literals.of(asJson));
    return Conversions.explicit(Rex.call(COLUMN, found, true, operands), type, false);
  }
}
