package dev.sluice.sql.bind;

import com.google.common.collect.Iterables;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.parse.support.Names;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * The table that a statement changes, at its one mention in a FROM clause. There it has one more
 * column, without a name: the engine's id of the row.
 */
record Target(LocalTable table, SqlIdentifier mention, BoundQuery.Output rowId) {
  static Target at(SqlIdentifier mention, Environment environment) {
    if (mention.isSimple() && environment.commonTable(mention.getSimple()).isPresent()) {
      throw Nodes.error(
          mention,
          ErrorCode.NOT_SUPPORTED,
          "Changing rows through a CTE is not supported. Name the table, and join it to %s."
              .formatted(mention));
    }
    LocalTable table = table(Names.object(mention), environment);
    Target target = new Target(table, mention, new BoundQuery.Output("", null));
    environment.binding().changing(target);
    return target;
  }

  static LocalTable table(ObjectName name, Environment environment) {
    if (name.schema() != null && Schema.isReserved(name.schema())) {
      throw new SluiceException(ErrorCode.PERMISSION_DENIED, "System views cannot be changed.")
          .at(name.position());
    }
    Relation relation =
        environment
            .binding()
            .catalog()
            .findRelation(name, environment.scope())
            .orElseThrow(() -> TableBinder.notFound(name));
    if (relation instanceof LocalTable table) {
      return table;
    }
    throw new SluiceException(
            ErrorCode.NOT_SUPPORTED,
            "%s is %s, and this statement works on local tables only."
                .formatted(name, relation instanceof View ? "a view" : "an external table"))
        .at(name.position());
  }

  /** A table under its bare name. A column beyond its own is the row's id. */
  static FromClause read(LocalTable table, List<Column> columns, Environment environment) {
    RelNode scan =
        LogicalTableScan.create(
            environment.binding().cluster(),
            new NamedTable(
                environment.binding().catalog().schemaOf(table).name() + "." + table.name(),
                columns,
                new NamedTable.Stored(table)),
            List.of());
    return FromClause.of(
        new BoundQuery(
            scan,
            columns.stream().map(column -> new BoundQuery.Output(column.name(), null)).toList()),
        List.of(table.name()));
  }

  /** Adds the row's id to the table as a query would see it. */
  FromClause withRowId(FromClause plain, Environment environment) {
    List<Column> columns = new ArrayList<>(table.columns());
    columns.add(new Column("$row", DataType.BIGINT, false));
    FromClause.Table named = plain.tables().get(0);
    List<BoundQuery.Output> outputs = new ArrayList<>(named.columns());
    outputs.add(rowId);
    return FromClause.of(
        new BoundQuery(read(table, columns, environment).plan(), outputs), named.name());
  }

  FromClause.Table in(FromClause from) {
    return from.tables().stream()
        .filter(each -> each.columns().stream().anyMatch(this::isRowId))
        .findAny()
        .orElseThrow();
  }

  /** The table's columns, and then the row's id. */
  List<RexNode> columnsIn(FromClause from) {
    int last =
        Iterables.indexOf(
            from.tables().stream().flatMap(each -> each.columns().stream()).toList(),
            this::isRowId);
    return Rex.columns(from.plan()).subList(last - table.columns().size(), last + 1);
  }

  @SuppressWarnings("ReferenceEquality") // Any other column without a name is equal to it.
  private boolean isRowId(BoundQuery.Output column) {
    return column == rowId;
  }

  @SuppressWarnings("ReferenceEquality") // The same name may stand at other places.
  boolean isAt(SqlIdentifier name) {
    return name == mention;
  }
}
