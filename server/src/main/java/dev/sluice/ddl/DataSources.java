package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.catalog.ResourceManager;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.Permission;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE and ALTER EXTERNAL DATA SOURCE. Neither contacts the source. */
final class DataSources {
  private static final String LOCATION = "LOCATION";
  private static final String TYPE = "TYPE";
  private static final String CREDENTIAL = "CREDENTIAL";
  private static final String PUSHDOWN = "PUSHDOWN";
  private static final String CONNECTION_OPTIONS = "CONNECTION_OPTIONS";
  private static final String RESOURCE_MANAGER = ResourceManager.LOCATION;
  private static final List<String> OPTIONS =
      List.of(
          LOCATION,
          TYPE,
          CREDENTIAL,
          PUSHDOWN,
          CONNECTION_OPTIONS,
          RESOURCE_MANAGER,
          ResourceManager.THRESHOLD,
          MaxStaleness.OPTION);

  private final Keyring keyring;
  private final ExternalTables tables;

  DataSources(Keyring keyring, ExternalTables tables) {
    this.keyring = keyring;
    this.tables = tables;
  }

  void create(Definition.Create create, DefinitionContext context) {
    Header header = new Names(context).newHeader(create.kind(), create.name());
    Options options = new Options("EXTERNAL DATA SOURCE", create.options(), OPTIONS);
    options.refuseValues(
        TYPE, List.of("RDBMS", "SHARD_MAP_MANAGER"), "Leave out TYPE, or use HADOOP.");
    DataSource.Type type =
        options
            .choice(TYPE, List.of("HADOOP", "BLOB_STORAGE"))
            .map(DataSource.Type::valueOf)
            .orElse(DataSource.Type.NONE);
    String location = options.string(LOCATION).orElseThrow(options.missing(LOCATION));
    DataSource defaults = new DataSource(header, location, type, null, true, null, Map.of());
    define(header, options, defaults, context);
  }

  void alter(Definition.Alter alter, DefinitionContext context) {
    DataSource old = (DataSource) new Names(context).require(alter.kind(), alter.name());
    Options options = new Options("EXTERNAL DATA SOURCE", alter.options(), OPTIONS);
    if (options.has(TYPE)) {
      throw options.error(
          TYPE,
          "TYPE cannot be altered, as it decides how tables read their files."
              + " Create another data source.");
    }
    options
        .string(LOCATION)
        .ifPresent(
            location -> requireSameKindIfUsed(old, location, options, context.edit().current()));
    define(context.edit().modifiedHeader(old), options, old, context);
  }

  private void define(
      Header header, Options options, DataSource defaults, DefinitionContext context) {
    String location = options.string(LOCATION).orElse(defaults.location());
    options.checkMaxStaleness();
    Optional<String> newOptions = options.string(CONNECTION_OPTIONS);
    boolean hasOptions =
        newOptions.map(text -> !text.isBlank()).orElse(defaults.connectionOptions() != null);
    if (DatabaseLocation.isDatabase(location)) {
      checkDatabase(location, options, defaults, context);
    } else {
      checkFiles(location, hasOptions, options);
    }
    DataSource.ConnectionOptions connectionOptions =
        hasOptions
            ? newOptions
                .map(text -> encrypt(text, header, options, context))
                .orElse(defaults.connectionOptions())
            : null;
    Map<String, String> recorded =
        options.recorded(
            defaults.options(),
            List.of(RESOURCE_MANAGER, ResourceManager.THRESHOLD, MaxStaleness.OPTION));
    recorded.remove(RESOURCE_MANAGER, "");
    checkCluster(location, recorded.get(RESOURCE_MANAGER), defaults.type(), options);
    Names names = new Names(context);
    Integer credentialId =
        options
            .identifier(CREDENTIAL)
            .map(
                option ->
                    names.referencedId(
                        ObjectKind.DATABASE_SCOPED_CREDENTIAL, names.database(), option))
            .orElse(defaults.credentialId());
    boolean pushdown =
        options
            .choice(PUSHDOWN, List.of("ON", "OFF"))
            .map("ON"::equals)
            .orElse(defaults.pushdown());
    DataSource source =
        new DataSource(
            header, location, defaults.type(), credentialId, pushdown, connectionOptions, recorded);
    // Each of these decides which host is shown which secret.
    if (Stream.of(LOCATION, CONNECTION_OPTIONS, CREDENTIAL, RESOURCE_MANAGER)
        .anyMatch(options::has)) {
      context.guard().require(Permission.CONTROL, names.database());
      Reach.requireCredential(source, context);
    }
    context.edit().put(source);
  }

  private static void checkCluster(
      String location, @Nullable String cluster, DataSource.Type type, Options options) {
    options
        .string(ResourceManager.THRESHOLD)
        .ifPresent(
            size ->
                options.checking(ResourceManager.THRESHOLD, () -> ResourceManager.threshold(size)));
    if (options.string(RESOURCE_MANAGER).or(() -> options.string(LOCATION)).isEmpty()
        || cluster == null) {
      return;
    }
    if (DatabaseLocation.isDatabase(location)) {
      throw options.error(
          RESOURCE_MANAGER,
          RESOURCE_MANAGER + " is for a source of files. Leave it out, or set it to ''.");
    }
    if (ResourceManager.isTrino(cluster)) {
      options.checking(RESOURCE_MANAGER, () -> ResourceManager.parse(cluster));
    } else if (type != DataSource.Type.HADOOP) {
      throw options.error(
          RESOURCE_MANAGER,
          RESOURCE_MANAGER + " needs TYPE = HADOOP, unless it is trino://host:port/catalog.");
    }
  }

  private void checkDatabase(
      String location, Options options, DataSource defaults, DefinitionContext context) {
    if (defaults.type() != DataSource.Type.NONE) {
      throw options.error(
          options.has(TYPE) ? TYPE : LOCATION,
          "TYPE = %s is for files. Create a database's source without TYPE."
              .formatted(defaults.type()));
    }
    if (options.has(LOCATION) || options.has(CONNECTION_OPTIONS)) {
      String text =
          options
              .string(CONNECTION_OPTIONS)
              .or(
                  () ->
                      tables.connectionOptions(
                          defaults, context.edit().current(), context.openKeys()))
              .orElse(null);
      try {
        DatabaseLocation.parse(location, text);
      } catch (SluiceException e) {
        boolean inOptions =
            options.has(CONNECTION_OPTIONS)
                && (!options.has(LOCATION) || e.problem().startsWith(CONNECTION_OPTIONS));
        throw options.place(inOptions ? CONNECTION_OPTIONS : LOCATION, e);
      }
    }
  }

  private static void checkFiles(String location, boolean hasOptions, Options options) {
    try {
      StoreLocation.parse(location);
    } catch (SluiceException e) {
      // The lake's advice about prefixes lists only its own.
      String more =
          e.problem().contains("prefix")
              ? " For a database, use postgresql, mysql, mariadb, sqlserver, oracle, trino, odbc or sqlite."
              : "";
      throw options.place(LOCATION, new SluiceException(e.code(), e.problem() + more));
    }
    if (hasOptions) {
      throw options.place(
          CONNECTION_OPTIONS,
          new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "CONNECTION_OPTIONS is not supported on a source of files. Leave it out, or set it to ''."));
    }
  }

  private DataSource.ConnectionOptions encrypt(
      String text, Header owner, Options options, DefinitionContext context) {
    MasterKey key = options.checking(CONNECTION_OPTIONS, () -> MasterKeys.require(context));
    return new DataSource.ConnectionOptions(
        key.id(), keyring.encrypt(key, context.openKeys(), owner, text));
  }

  private static void requireSameKindIfUsed(
      DataSource old, String location, Options options, Catalog catalog) {
    List<CatalogObject> users = catalog.dependents(CatalogObject.class, old.id());
    if (!users.isEmpty()
        && DatabaseLocation.isDatabase(location) != DatabaseLocation.isDatabase(old.location())) {
      throw options.place(
          LOCATION,
          new SluiceException(
              ErrorCode.OBJECT_IN_USE,
              "Data source %s cannot change between files and a database while %s uses it. Create another data source."
                  .formatted(old.name(), catalog.describe(users.get(0)))));
    }
  }
}
