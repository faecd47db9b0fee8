package dev.sluice.plan.pushdown;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Keys;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.database.Product;
import dev.sluice.database.RemoteColumn;
import dev.sluice.database.RemoteTable;
import dev.sluice.database.SourceLease;
import dev.sluice.plan.PlanText;
import dev.sluice.plan.remote.Dialect;
import dev.sluice.scan.Scan;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.FileSources;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Plans queries over {@code dbo.t}, a table in a database that is never contacted. */
final class FakeSource implements SourceLease, Evaluator {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("n", DataType.INT, true),
          new Column("name", DataType.varchar(9).withCollation(Collation.EXACT), true),
          new Column("flag", DataType.BIT, true),
          new Column("day", DataType.DATE, true));

  private final Product product;
  private final Catalog catalog;

  FakeSource(Product product) {
    this.product = product;
    catalog =
        new Catalog(
            List.of(
                new Database(header(1, Header.NO_PARENT, "db"), Collation.EXACT, Map.of()),
                new Schema(header(2, 1, "dbo")),
                new DataSource(
                    header(3, 1, "source"),
                    "sqlserver://host",
                    DataSource.Type.NONE,
                    null,
                    true,
                    null,
                    Map.of()),
                new ExternalTable(
                    header(4, 2, "t"),
                    COLUMNS,
                    3,
                    "t",
                    null,
                    ExternalTable.Rejects.NONE,
                    Map.of(),
                    Keys.NONE)));
  }

  private static final FileSources NO_FILES =
      new FileSources() {
        @Override
        public NamedTable.Files open(OpenRowset rowset, Catalog catalog, Scope scope, Guard guard) {
          throw new UnsupportedOperationException();
        }

        @Override
        public List<Column> partitionKeys(NamedTable.Content leaf, Catalog catalog) {
          return List.of();
        }
      };

  RelNode bind(String sql) {
    return new Binder(
            catalog,
            new Scope(1, "dbo"),
            Caller.ADMIN.in(catalog, 1),
            Instant.EPOCH,
            index -> Literals.untypedNull(),
            NO_FILES,
            Guard.ofSystem(catalog, catalog))
        .query(TSqlParser.parseQuery(sql))
        .plan();
  }

  /** The lines of EXPLAIN, without their indentation. */
  List<String> explain(RelNode plan) {
    RemoteSource source = new RemoteSource("source", this, Dialect.of(product), null);
    RemoteTables tables =
        new RemoteTables(Map.of(4, new RemoteTables.Located(source, describe("t"), 100)), Map.of());
    return PlanText.lines(
            new Pushdown(tables, scan -> 1, this, false).preview(plan),
            catalog,
            Map.of(),
            scan -> Optional.empty(),
            false,
            false)
        .stream()
        .map(String::strip)
        .toList();
  }

  @Override
  public Product product() {
    return product;
  }

  @Override
  public RemoteTable describe(String location) {
    return new RemoteTable(
        "[t]",
        COLUMNS.stream()
            .map(
                column ->
                    new RemoteColumn(
                        column.name(),
                        column.type(),
                        true,
                        "[" + column.name() + "]",
                        "[" + column.name() + "]",
                        true))
            .toList(),
        100);
  }

  @Override
  public Scan scan(String sql, List<String> names, List<DataType> types, long estimatedRows) {
    throw new AssertionError("EXPLAIN read the source");
  }

  @Override
  public Optional<List<List<@Nullable Object>>> withoutTables(RelNode oneRow) {
    return Optional.empty();
  }

  @Override
  public List<List<Object>> rows(RelNode plan) {
    throw new AssertionError("EXPLAIN read a table");
  }

  private static Header header(int id, int parentId, String name) {
    return new Header(id, parentId, name, Instant.EPOCH, Instant.EPOCH);
  }
}
