package dev.sluice.sql.bind;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.sluice.access.Requirement;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.FileTable;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.system.SystemViews;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Resolves a name in FROM: to a CTE, a system view, a table or a view. Or opens files. */
final class TableBinder {
  private final Environment environment;
  private final Catalog catalog;

  TableBinder(Environment environment) {
    this.environment = environment;
    this.catalog = environment.binding().catalog();
  }

  FromClause bind(SqlIdentifier identifier) {
    return bind(identifier, environment.binding().guard()::require);
  }

  /** The table that a statement changes, which need not be readable. */
  FromClause bindTarget(SqlIdentifier identifier) {
    return bind(identifier, use -> {});
  }

  private FromClause bind(SqlIdentifier identifier, Consumer<Requirement> check) {
    List<String> parts = identifier.names;
    if (parts.size() > 3) {
      throw Nodes.unsupported(identifier, "A name with a server part");
    }
    Optional<Environment.CommonTable> common =
        parts.size() == 1 ? environment.commonTable(parts.get(0)) : Optional.empty();
    if (common.isPresent()) {
      return FromClause.of(CommonTables.use(common.get()), parts);
    }
    SqlParserPos position = identifier.getParserPosition();
    ObjectName name =
        new ObjectName(
            part(parts, 3),
            part(parts, 2),
            Util.last(parts),
            new Position(position.getLineNum(), position.getColumnNum()));
    return systemView(name)
        .or(
            () ->
                environment
                    .binding()
                    .findRelation(name, environment.scope())
                    .map(found -> used(found, check)))
        .orElseThrow(() -> notFound(name));
  }

  FromClause bind(OpenRowset rowset) {
    Binding binding = environment.binding();
    NamedTable.Files opened = binding.open(rowset, environment.scope());
    FileTable table = opened.table();
    return files(
        List.of("", "", table.name()),
        table.columns(),
        FileMention.of(opened, table.locations(), opened.dataSourceId() != null, binding),
        null);
  }

  static SluiceException notFound(ObjectName name) {
    return new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "Invalid object name '%s'. INFORMATION_SCHEMA.TABLES lists the tables and views."
                .formatted(name))
        .at(name.position());
  }

  private static @Nullable String part(List<String> parts, int fromEnd) {
    return parts.size() < fromEnd ? null : Strings.emptyToNull(parts.get(parts.size() - fromEnd));
  }

  private Optional<FromClause> systemView(ObjectName name) {
    String schema = name.schema() == null ? environment.scope().schema() : name.schema();
    Optional<Database> database =
        name.database() == null
            ? Optional.of(catalog.get(Database.class, environment.scope().databaseId()))
            : catalog.find(Database.class, Header.NO_PARENT, name.database());
    return SystemViews.find(schema, name.name())
        .flatMap(
            view ->
                database.map(
                    home -> {
                      List<String> path = List.of(home.name(), view.schema(), view.name());
                      return named(
                          scan(path, view.columns(), new NamedTable.Computed(view, home.id())),
                          path,
                          view.columns(),
                          true,
                          null);
                    }));
  }

  private FromClause used(Relation relation, Consumer<Requirement> check) {
    Requirement use =
        environment.binding().guard().need(Permission.SELECT, relation, Requirement.ANY_COLUMN);
    check.accept(use);
    FromClause clause = relation(relation, use);
    environment.binding().noteUse(clause.plan(), use);
    return clause;
  }

  private FromClause relation(Relation relation, Requirement use) {
    Schema schema = catalog.schemaOf(relation);
    Database database = catalog.databaseOf(schema);
    List<String> path = List.of(database.name(), schema.name(), relation.name());
    if (relation instanceof ExternalTable table && table.fileFormatId() != null) {
      return files(
          path,
          table.columns(),
          FileMention.of(
              new NamedTable.Stored(table), List.of(table.location()), true, environment.binding()),
          use);
    }
    RelNode plan;
    if (relation instanceof View view) {
      plan = view(view, new Scope(database.id(), schema.name()));
    } else {
      List<Column> columns =
          relation instanceof LocalTable ? relation.columns() : nullable(relation.columns());
      plan = scan(path, columns, new NamedTable.Stored(relation));
    }
    return named(plan, path, relation.columns(), relation instanceof LocalTable, use);
  }

  private FromClause files(
      List<String> path, List<Column> declared, FileMention files, @Nullable Requirement use) {
    List<Column> columns = new ArrayList<>(nullable(declared));
    files.hidden().forEach(hidden -> columns.add(hidden.column()));
    FromClause clause = named(scan(path, columns, files.leaf()), path, columns, false, use);
    return new FromClause(
        clause.plan(),
        List.of(
            new FromClause.Table(
                path.get(0).isEmpty() ? List.of() : path,
                clause.tables().get(0).columns(),
                files)));
  }

  /** Nothing stops an outside source from holding a NULL, so no plan may count on NOT NULL. */
  private static List<Column> nullable(List<Column> columns) {
    return columns.stream().map(column -> new Column(column.name(), column.type(), true)).toList();
  }

  private RelNode scan(List<String> path, List<Column> columns, NamedTable.Content content) {
    NamedTable table =
        new NamedTable(
            Joiner.on('.').skipNulls().join(Strings.emptyToNull(path.get(1)), path.get(2)),
            columns,
            content);
    RelNode scan = LogicalTableScan.create(environment.binding().cluster(), table, List.of());
    return content instanceof NamedTable.Stored stored
        ? RowFilters.visible(scan, stored.relation(), environment.binding())
        : scan;
  }

  private static FromClause named(
      RelNode plan,
      List<String> path,
      List<Column> columns,
      boolean lengthIsEnforced,
      @Nullable Requirement use) {
    List<BoundQuery.Output> outputs =
        columns.stream()
            .map(
                column ->
                    new BoundQuery.Output(
                        column.name(),
                        new BoundQuery.Origin(
                            path.get(0),
                            path.get(1),
                            path.get(2),
                            column.name(),
                            lengthIsEnforced,
                            use == null ? null : use.with(Permission.SELECT, column.name()))))
            .toList();
    return FromClause.of(new BoundQuery(plan, outputs), path);
  }

  private RelNode view(View view, Scope home) {
    Binding binding = environment.binding();
    Environment inside = new Environment(binding, home, null, ImmutableMap.of());
    return binding.within(
        view,
        () ->
            definedColumns(
                view,
                binding.expand(
                    view, () -> QueryBinder.bind(TSqlParser.parseQuery(view.query()), inside))));
  }

  /** A table under SELECT * may have been defined anew, with other columns. */
  private static RelNode definedColumns(View view, BoundQuery query) {
    List<String> now = query.names().stream().map(Nodes::fold).toList();
    List<String> then = view.queryColumns().stream().map(Nodes::fold).toList();
    List<RexNode> columns = new ArrayList<>();
    for (int i = 0; i < then.size(); i++) {
      String name = then.get(i);
      int index = now.equals(then) ? i : now.indexOf(name);
      if (index < 0 || (!now.equals(then) && index != now.lastIndexOf(name))) {
        throw new SluiceException(
            ErrorCode.COLUMN_NOT_FOUND,
            "Its column '%s' is gone from the tables under it. Define it again with ALTER VIEW."
                .formatted(view.columns().get(i).name()));
      }
      RexNode column = Rex.column(query.plan(), index);
      DataType type = Rex.type(column);
      // A constant has the collation of the view's database, not of the caller's.
      columns.add(
          Conversions.implicit(
              column,
              type.kind().isText() && type.collation() == null
                  ? type.withCollation(view.columns().get(i).type().collation())
                  : type));
    }
    return Plans.project(query.plan(), columns, view.columns().stream().map(Column::name).toList());
  }
}
