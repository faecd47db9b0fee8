package dev.sluice.ddl;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Scope;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.FolderEntry;
import dev.sluice.lake.FormatName;
import dev.sluice.lake.Lake;
import dev.sluice.lake.Listings;
import dev.sluice.lake.RejectFolder;
import dev.sluice.scan.ScanContext;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.FileSources;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns each OPENROWSET of one statement into a table of files. */
public final class Rowsets implements FileSources {
  private final ExternalTables tables;
  private final Lake lake;
  private final OpenKeys keys;
  private final Listings listings;
  private final ScanContext context;

  /** What is listed here stays in {@code listings}, for the statement's scans. */
  public Rowsets(
      ExternalTables tables, Lake lake, OpenKeys keys, Listings listings, ScanContext context) {
    this.tables = tables;
    this.lake = lake;
    this.keys = keys;
    this.listings = listings;
    this.context = context;
  }

  /** For a query whose text will be stored, where anyone who sees the view could read it. */
  public FileSources inView() {
    return new FileSources() {
      @Override
      public NamedTable.Files open(OpenRowset rowset, Catalog catalog, Scope scope, Guard guard) {
        if (rowset.paths().stream().anyMatch(BulkPaths::isSigned)) {
          throw new SluiceException(
              ErrorCode.INVALID_OPTION,
              "A view cannot hold a SAS token, since its text is stored and shown. Put the token in a credential.");
        }
        return Rowsets.this.open(rowset, catalog, scope, guard);
      }

      @Override
      public List<Column> partitionKeys(NamedTable.Content leaf, Catalog catalog) {
        return Rowsets.this.partitionKeys(leaf, catalog);
      }
    };
  }

  @Override
  public NamedTable.Files open(OpenRowset rowset, Catalog catalog, Scope scope, Guard guard) {
    Reach reach = new Reach(guard, scope.databaseId());
    reach.requireBulk();
    RowsetOptions options = new RowsetOptions(rowset.options());
    Database database = catalog.get(Database.class, scope.databaseId());
    DataSource source =
        options
            .dataSource()
            .map(name -> source(RowsetOptions.DATA_SOURCE, name, options, database, catalog))
            .orElse(null);
    BulkPaths paths = paths(source, rowset.paths(), catalog, reach);
    FileTable table =
        new FileTable(
            "OPENROWSET",
            paths.root(),
            paths.access().credential(),
            paths.locations(),
            source != null && source.type() == DataSource.Type.HADOOP,
            false,
            new FileEncoding.Parquet(),
            List.of(),
            List.of(),
            options.rejects(),
            rejectFolder(options, source, database, catalog, reach));
    Optional<FormatName> stated = options.format();
    FormatName format = stated.orElseGet(() -> lake.detectFormat(table, listings, context));
    return new NamedTable.Files(
        complete(table.withFormat(options.encoding(format)), rowset, stated.isEmpty(), database),
        source == null ? null : source.id(),
        paths.access().credentialId());
  }

  /** What lies directly in a folder of a data source, for one who may read it with OPENROWSET. */
  public List<FolderEntry> list(
      Identifier sourceName, String folder, Catalog catalog, Scope scope, Guard guard) {
    Reach reach = new Reach(guard, scope.databaseId());
    reach.requireBulk();
    DataSource source =
        source(
            RowsetOptions.DATA_SOURCE,
            sourceName.text(),
            new RowsetOptions(List.of(sourceOption(sourceName))),
            catalog.get(Database.class, scope.databaseId()),
            catalog);
    BulkPaths paths = paths(source, List.of(folder), catalog, reach);
    ObjectStore store = lake.open(paths.root(), paths.access().credential(), context);
    String key = Keys.join(paths.root().path(), Keys.normalize(folder));
    return FolderEntry.list(store, key)
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.SOURCE_NOT_FOUND,
                    "There is no folder %s. Check its spelling: upper and lower case differ."
                        .formatted(store.describe(key))));
  }

  /** A script that defines a table with all that OPENROWSET infers of a location. */
  public String draft(Statement.DraftTable draft, Catalog catalog, Scope scope, Guard guard) {
    OpenRowset rowset =
        new OpenRowset(List.of(draft.location()), List.of(sourceOption(draft.source())), List.of());
    NamedTable.Files files = open(rowset, catalog, scope, guard);
    return new TableDraft(draft, files.table(), catalog, scope).script();
  }

  private static Option sourceOption(Identifier source) {
    return new Option(
        new Identifier(RowsetOptions.DATA_SOURCE, source.position()),
        Option.Form.STRING,
        source.text(),
        List.of());
  }

  @Override
  public List<Column> partitionKeys(NamedTable.Content leaf, Catalog catalog) {
    return keysOf(tables.fileTable(leaf, catalog, keys));
  }

  private @Nullable RejectFolder rejectFolder(
      RowsetOptions options,
      @Nullable DataSource own,
      Database database,
      Catalog catalog,
      Reach reach) {
    List<String> path = options.errorLocation().stream().toList();
    if (path.isEmpty()) {
      return null;
    }
    DataSource source =
        options
            .errorSource()
            .map(name -> source(RowsetOptions.ERROR_SOURCE, name, options, database, catalog))
            .orElse(own);
    BulkPaths place = paths(source, path, catalog, reach);
    return RejectFolder.under(
        place.root(),
        place.locations().get(0),
        place.access().credential(),
        RejectFolder.Style.SERVERLESS);
  }

  private BulkPaths paths(
      @Nullable DataSource source, List<String> paths, Catalog catalog, Reach reach) {
    return source == null
        ? reach.byName(BulkPaths.of(paths, tables.credentials(), catalog))
        : reach.underSource(BulkPaths.under(source, paths, tables.credentials(), catalog, keys));
  }

  private FileTable complete(FileTable bare, OpenRowset rowset, boolean detect, Database database) {
    if (!rowset.fields().isEmpty()) {
      // Whether there is a header decides what the columns bind to, so it is detected first.
      FileTable table =
          detect && bare.format() instanceof FileEncoding.Text
              ? bare.withFormat(
                  lake.inferText(declare(bare, rowset, database), true, listings, context).format())
              : bare;
      return declare(table, rowset, database);
    }
    FileTable table = tables.infer(bare, detect, listings, context);
    List<Column> columns = new ArrayList<>(table.columns());
    if (detect) {
      keysOf(table).stream().filter(key -> !has(table.columns(), key.name())).forEach(columns::add);
    }
    return table.withColumns(Columns.derived(columns, database));
  }

  private FileTable declare(FileTable table, OpenRowset rowset, Database database) {
    return RowsetColumns.declare(
        table, rowset.fields(), database, name -> has(keysOf(table), name));
  }

  /** Where columns bind by position, an added key could be taken for a column of the files. */
  private List<Column> keysOf(FileTable table) {
    return table.hadoop() || table.format() instanceof FileEncoding.Delta
        ? List.of()
        : lake.partitionKeys(table, listings, context);
  }

  private static boolean has(List<Column> columns, String name) {
    return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  private static DataSource source(
      String option, String name, RowsetOptions options, Database database, Catalog catalog) {
    return catalog
        .find(DataSource.class, database.id(), name)
        .orElseThrow(
            () ->
                options.place(
                    option,
                    new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "%s names no external data source of database %s. sys.external_data_sources lists them."
                            .formatted(option, database.name()))));
  }
}
