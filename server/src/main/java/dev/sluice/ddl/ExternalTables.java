package dev.sluice.ddl;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.ResourceManager;
import dev.sluice.catalog.Schema;
import dev.sluice.cluster.Clusters;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.database.DatabasePools;
import dev.sluice.database.DatabaseSource;
import dev.sluice.database.Product;
import dev.sluice.database.TableDescription;
import dev.sluice.format.json.JsonFormat;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.InferredText;
import dev.sluice.lake.Lake;
import dev.sluice.lake.Listings;
import dev.sluice.lake.RejectFolder;
import dev.sluice.scan.ScanContext;
import dev.sluice.security.Keyring;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.store.StoreLocation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates the catalog's external tables into what the adapters read. Thread-safe. */
public final class ExternalTables {
  private final Lake lake;
  private final DatabasePools databases;
  private final Keyring keyring;
  private final StoreCredentials credentials;

  public ExternalTables(Lake lake, DatabasePools databases, Keyring keyring) {
    this.databases = databases;
    this.lake = lake;
    this.keyring = keyring;
    this.credentials = new StoreCredentials(keyring);
  }

  public StoreCredentials credentials() {
    return credentials;
  }

  /** The files that a plan's leaf reads, with the leaf's columns. */
  public FileTable fileTable(NamedTable.Content leaf, Catalog catalog, OpenKeys session) {
    if (leaf instanceof NamedTable.Files files) {
      return files.table();
    }
    NamedTable.Stored stored = (NamedTable.Stored) leaf;
    return NamedTable.PathColumn.addTo(
        fileTable((ExternalTable) stored.relation(), catalog, session), stored.added());
  }

  /** The table with its source, its format and, decrypted, its credential. */
  public FileTable fileTable(ExternalTable table, Catalog catalog, OpenKeys session) {
    DataSource source = catalog.get(DataSource.class, table.dataSourceId());
    StoreLocation root = StoreLocation.parse(source.location());
    FileEncoding encoding = encoding(table, catalog);
    return new FileTable(
            catalog.schemaOf(table).name() + "." + table.name(),
            root,
            credentials.forSource(source, table.location(), catalog, session).credential(),
            table.location(),
            // A log names its columns, so they never bind by position.
            source.type() == DataSource.Type.HADOOP && !(encoding instanceof FileEncoding.Delta),
            encoding,
            table.columns(),
            rejectPolicy(table.rejects()))
        .withRejectFolder(rejectFolder(table, source, catalog, session));
  }

  private @Nullable RejectFolder rejectFolder(
      ExternalTable table, DataSource source, Catalog catalog, OpenKeys session) {
    String path = table.options().get(ExternalTable.REJECTED_ROW_LOCATION);
    return path == null
        ? null
        : RejectFolder.under(
            StoreLocation.parse(source.location()),
            path,
            credentials.forSource(source, path, catalog, session).credential(),
            source.type() == DataSource.Type.HADOOP
                ? RejectFolder.Style.HADOOP
                : RejectFolder.Style.SERVERLESS);
  }

  /** The database that the table is in, with its login decrypted. Empty for a table of files. */
  public Optional<DatabaseSource> databaseSource(
      ExternalTable table, Catalog catalog, OpenKeys session) {
    DataSource source = catalog.get(DataSource.class, table.dataSourceId());
    return DatabaseLocation.isDatabase(source.location())
        ? Optional.of(database(source, catalog, session))
        : Optional.empty();
  }

  /**
   * The cluster of a source of files. A data source of the same database whose LOCATION is the
   * cluster's lends it its login and its options.
   */
  public DatabaseSource cluster(
      DataSource lake, ResourceManager manager, Catalog catalog, OpenKeys session) {
    DatabaseSource found =
        catalog.dependents(DataSource.class, lake.header().parentId()).stream()
            .filter(source -> source.location().strip().equalsIgnoreCase(manager.location()))
            .min(Comparator.comparing(DataSource::id))
            .map(source -> database(source, catalog, session))
            .orElseGet(
                () ->
                    new DatabaseSource(
                        0, "", ResourceManager.parse(manager.location()), null, null));
    return new DatabaseSource(
        lake.id(),
        manager.location(),
        Clusters.forLakeWork(found.location()),
        found.user(),
        found.password());
  }

  TableDescription describeTable(ExternalTable table, DefinitionContext context) {
    return databases.describeTable(
        database(table.dataSourceId(), context), table.location(), context.scanContext());
  }

  List<TableDescription> listTables(Schema.Mount mount, DefinitionContext context) {
    return databases.listTables(
        database(mount.dataSourceId(), context), mount.location(), context.scanContext());
  }

  /** The source's CONNECTION_OPTIONS, decrypted. */
  Optional<String> connectionOptions(DataSource source, Catalog catalog, OpenKeys session) {
    return Optional.ofNullable(source.connectionOptions())
        .map(
            options ->
                keyring.decrypt(
                    catalog.get(MasterKey.class, options.masterKeyId()),
                    session,
                    source.header(),
                    options.text()));
  }

  /**
   * The table with the columns that its files show, and for text the format that they were read in.
   *
   * @param detect whether a text file's unstated separator and header are detected too
   */
  FileTable infer(FileTable table, boolean detect, Listings listings, ScanContext context) {
    if (table.format() instanceof FileEncoding.Text
        || table.format() instanceof FileEncoding.Json) {
      InferredText text = lake.inferText(table, detect, listings, context);
      return table.withFormat(text.format()).withColumns(text.columns());
    }
    return table.withColumns(lake.inferColumns(table, listings, context));
  }

  void checkReachable(FileTable table, ScanContext context) {
    lake.checkReachable(table, context);
  }

  private static FileEncoding encoding(ExternalTable table, Catalog catalog) {
    FileEncoding declared =
        FileFormats.encoding(catalog.get(FileFormat.class, requireNonNull(table.fileFormatId())));
    if (declared instanceof FileEncoding.Text text) {
      return new FileEncoding.Text(completed(text.format(), table));
    }
    if (declared instanceof FileEncoding.Json json) {
      return new FileEncoding.Json(new JsonFormat(completed(json.format().text(), table)));
    }
    return declared instanceof FileEncoding.Delta
        ? DeltaOptions.encoding(table.options())
        : declared;
  }

  /** The format with what the table adds to it. */
  private static TextFormat completed(TextFormat declared, ExternalTable table) {
    String readOptions = table.options().get(declared.nameOf(TextOption.READ_OPTIONS));
    TextFormat format =
        readOptions == null ? declared : declared.with(TextOption.READ_OPTIONS, readOptions);
    return table.hasInferredColumns() ? format.withInferredColumns() : format;
  }

  private DatabaseSource database(int sourceId, DefinitionContext context) {
    Catalog catalog = context.edit().current();
    return database(catalog.get(DataSource.class, sourceId), catalog, context.openKeys());
  }

  private DatabaseSource database(DataSource source, Catalog catalog, OpenKeys session) {
    DatabaseLocation location =
        DatabaseLocation.parse(
            source.location(), connectionOptions(source, catalog, session).orElse(null));
    Integer credentialId = source.credentialId();
    if (credentialId == null || location.product() == Product.SQLITE) {
      return new DatabaseSource(source.id(), source.name(), location, null, null);
    }
    Credential login = catalog.get(Credential.class, credentialId);
    return new DatabaseSource(
        source.id(),
        source.name(),
        location,
        login.identity(),
        credentials.secret(login, catalog, session));
  }

  private static RejectPolicy rejectPolicy(ExternalTable.Rejects rejects) {
    return switch (rejects.type()) {
      case VALUE -> new RejectPolicy.Value((long) rejects.value());
      case PERCENTAGE -> new RejectPolicy.Percentage(rejects.value(), rejects.sampleRows());
    };
  }
}
