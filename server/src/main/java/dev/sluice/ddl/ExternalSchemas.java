package dev.sluice.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Keys;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.database.TableDescription;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** CREATE, ALTER ... REFRESH and DROP EXTERNAL SCHEMA. */
final class ExternalSchemas {
  private static final String DATA_SOURCE = "DATA_SOURCE";
  private static final String LOCATION = "LOCATION";

  /** A remote table that can be mounted, with the header that it has or will get. */
  private record Mounted(Header header, TableDescription remote, List<Column> columns) {}

  private final ExternalTables tables;

  ExternalSchemas(ExternalTables tables) {
    this.tables = tables;
  }

  void create(Definition.Create create, DefinitionContext context) {
    Names.requireNotSystem(create.name().name());
    Names names = new Names(context);
    Header header = names.newHeader(create.kind(), create.name());
    Options options =
        new Options(
            "EXTERNAL SCHEMA", create.options(), List.of(DATA_SOURCE, LOCATION, Schemas.OWNER));
    Schemas.checkOwner(options);
    int sourceId =
        names.referencedId(
            ObjectKind.EXTERNAL_DATA_SOURCE,
            names.database(),
            options.identifier(DATA_SOURCE).orElseThrow(options.missing(DATA_SOURCE)));
    DataSource source = context.edit().current().get(DataSource.class, sourceId);
    if (!DatabaseLocation.isDatabase(source.location())) {
      throw options.error(
          DATA_SOURCE,
          "Data source %s holds files, and an external schema needs a database. Use CREATE EXTERNAL TABLE."
              .formatted(source.name()));
    }
    String location = options.string(LOCATION).orElseThrow(options.missing(LOCATION));
    Schema schema = new Schema(header, new Schema.Mount(sourceId, location));
    // A name that is taken is refused before the source is contacted.
    context.edit().put(schema);
    try {
      mirror(schema, context);
    } catch (SluiceException e) {
      throw options.place(LOCATION, e);
    }
  }

  void refresh(Definition.RefreshSchema refresh, DefinitionContext context) {
    Schema old = (Schema) new Names(context).require(ObjectKind.EXTERNAL_SCHEMA, refresh.name());
    Schema schema = new Schema(context.edit().modifiedHeader(old), old.mount());
    context.edit().put(schema);
    mirror(schema, context);
  }

  static void drop(Schema schema, CatalogEdit edit) {
    edit.current()
        .dependents(Relation.class, schema.id())
        .forEach(table -> TableStatistics.dropWithTable(table, edit));
    edit.remove(schema);
  }

  /** Makes the schema's tables those of the source. A table that stays keeps its id. */
  private void mirror(Schema schema, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    Schema.Mount mount = requireNonNull(schema.mount());
    Reach.requireSource(mount.dataSourceId(), context);
    Map<String, Mounted> wanted = mountable(schema, tables.listTables(mount, context), context);
    for (Relation old : edit.current().dependents(Relation.class, schema.id())) {
      if (!wanted.containsKey(old.name())) {
        TableStatistics.dropWithTable(old, edit);
      }
    }
    for (Mounted mounted : wanted.values()) {
      Function<Header, ExternalTable> under =
          header ->
              new ExternalTable(
                  header,
                  mounted.columns(),
                  mount.dataSourceId(),
                  mounted.remote().location(),
                  null,
                  ExternalTable.Rejects.NONE,
                  Map.of(),
                  keys(mounted.remote(), wanted));
      ExternalTable table = under.apply(mounted.header());
      Optional<ExternalTable> old = edit.current().find(ExternalTable.class, table.id());
      if (old.isEmpty()) {
        edit.put(table);
      } else if (!old.get().equals(table)) {
        edit.put(under.apply(edit.modifiedHeader(table)));
        TableStatistics.dropOrphans(table, edit);
      }
    }
  }

  /** By exact name. One odd table does not keep the rest from being mounted: it gets a warning. */
  private static Map<String, Mounted> mountable(
      Schema schema, List<TableDescription> remotes, DefinitionContext context) {
    if (remotes.isEmpty()) {
      warn(
          context,
          "External schema %s is empty. Check its LOCATION, and what the source's login may see."
              .formatted(schema.name()));
    }
    Database database = context.edit().current().databaseOf(schema);
    Map<String, Mounted> mountable = new LinkedHashMap<>();
    for (Collection<TableDescription> namesakes :
        Multimaps.index(remotes, remote -> Columns.fold(remote.name())).asMap().values()) {
      if (namesakes.size() > 1) {
        // Whichever was chosen, the other's name would quietly read the wrong table.
        warn(
            context,
            "The tables %s differ only in case, so none of them is mounted. Give each an external table in another schema."
                .formatted(
                    namesakes.stream()
                        .map(TableDescription::name)
                        .sorted()
                        .collect(joining(" and "))));
        continue;
      }
      TableDescription remote = namesakes.iterator().next();
      try {
        Names.requireValidForObject(remote.name());
        List<Column> columns = RemoteColumns.inferred(remote, database);
        mountable.put(
            remote.name(),
            new Mounted(header(schema, remote.name(), context.edit()), remote, columns));
      } catch (SluiceException e) {
        warn(context, "Table %s is not mounted. %s".formatted(remote.name(), e.problem()));
      }
    }
    return mountable;
  }

  private static Header header(Schema schema, String name, CatalogEdit edit) {
    return edit.current()
        .find(Relation.class, schema.id(), name)
        .filter(old -> old.name().equals(name))
        .map(Relation::header)
        .orElseGet(() -> edit.newHeader(schema.id(), name));
  }

  /** Leaves out foreign keys to tables that are not mounted. */
  private static Keys keys(TableDescription remote, Map<String, Mounted> mounted) {
    List<Keys.Foreign> foreign = new ArrayList<>();
    for (TableDescription.ForeignKey key : remote.foreignKeys()) {
      Mounted target = mounted.get(key.referencedTable());
      if (target != null) {
        foreign.add(
            new Keys.Foreign(
                key.name(), key.columns(), target.header().id(), key.referencedColumns()));
      }
    }
    // Sources name primary keys unevenly: MySQL calls them all PRIMARY, and SQLite need not at all.
    Keys.Primary primary =
        remote.primaryKey().isEmpty()
            ? null
            : new Keys.Primary("PK_" + remote.name(), remote.primaryKey());
    return new Keys(primary, foreign);
  }

  private static void warn(DefinitionContext context, String message) {
    context.scanContext().warn(new Warning("01000", message));
  }
}
