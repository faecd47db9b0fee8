package dev.sluice.sql.bind;

import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Binds COPY INTO as the INSERT of its files' rows. */
final class CopyBinder {
  private CopyBinder() {}

  static TableChange bind(
      CopyInto copy,
      boolean identityInsert,
      Function<List<Column>, LoadedFiles> source,
      Environment environment) {
    LocalTable table = Target.table(copy.table(), environment);
    environment.binding().guard().require(Permission.INSERT, table);
    for (CopyInto.Field field : copy.fields()) {
      if (!identityInsert
          && table.rules().isIdentity(table.columns().get(table.indexOf(field.column())))) {
        throw new SluiceException(
                ErrorCode.INVALID_QUERY,
                "'%s' is an IDENTITY column. Leave it out, or add WITH (IDENTITY_INSERT = 'ON')."
                    .formatted(field.column().text()))
            .at(field.column().position());
      }
    }
    InsertBinder insert =
        identityInsert && copy.fields().isEmpty()
            ? new InsertBinder(table, table.columns(), environment)
            : InsertBinder.listing(
                table,
                copy.fields().stream().map(CopyInto.Field::column).toList(),
                identityInsert,
                environment);
    LoadedFiles loaded = source.apply(insert.targets());
    NamedTable.Files files = loaded.files();
    List<Column> columns =
        files.table().columns().stream()
            .map(column -> new Column(column.name(), column.type(), true))
            .toList();
    RelNode rows =
        LogicalTableScan.create(
            environment.binding().cluster(),
            new NamedTable(files.table().name(), columns, files),
            List.of());
    List<RexNode> values = new ArrayList<>();
    loaded.fields().forEach(field -> values.add(Rex.column(rows, field)));
    for (int i = 0; i < copy.fields().size(); i++) {
      SqlNode fallback = copy.fields().get(i).fallback();
      if (fallback != null) {
        values.set(i, orElse(values.get(i), fallback, insert.targets().get(i), table, environment));
      }
    }
    return insert.change(Plans.project(rows, values));
  }

  private static RexNode orElse(
      RexNode value, SqlNode fallback, Column column, LocalTable table, Environment environment) {
    if (table.rules().isIdentity(column)) {
      throw Nodes.error(
          fallback, ErrorCode.INVALID_QUERY, "An IDENTITY column takes no DEFAULT. Leave it out.");
    }
    RexNode constant =
        ExpressionBinder.plain(RowScope.empty(environment), environment, "DEFAULT").bind(fallback);
    Column nullable = new Column(column.name(), column.type(), true);
    return Rex.coalesce(
        List.of(
            Conversions.assign(value, nullable, table.name()),
            Conversions.assign(constant, nullable, table.name())));
  }
}
