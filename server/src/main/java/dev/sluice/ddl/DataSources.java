package dev.sluice.ddl;

import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Header;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Map;

/** CREATE and ALTER EXTERNAL DATA SOURCE. Neither contacts the source. */
final class DataSources {
  private static final String LOCATION = "LOCATION";
  private static final String TYPE = "TYPE";
  private static final String CREDENTIAL = "CREDENTIAL";
  private static final String PUSHDOWN = "PUSHDOWN";
  private static final String CONNECTION_OPTIONS = "CONNECTION_OPTIONS";
  private static final String RESOURCE_MANAGER = "RESOURCE_MANAGER_LOCATION";
  private static final List<String> OPTIONS =
      List.of(LOCATION, TYPE, CREDENTIAL, PUSHDOWN, CONNECTION_OPTIONS, RESOURCE_MANAGER);

  private DataSources() {}

  static void create(Definition.Create create, DefinitionContext context) {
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

  static void alter(Definition.Alter alter, DefinitionContext context) {
    DataSource old = (DataSource) new Names(context).require(alter.kind(), alter.name());
    Options options = new Options("EXTERNAL DATA SOURCE", alter.options(), OPTIONS);
    if (options.has(TYPE)) {
      throw options.error(
          TYPE,
          "TYPE cannot be altered, as it decides how tables read their files."
              + " Create another data source.");
    }
    define(context.edit().modifiedHeader(old), options, old, context);
  }

  private static void define(
      Header header, Options options, DataSource defaults, DefinitionContext context) {
    String location = options.string(LOCATION).orElse(defaults.location());
    options.checking(LOCATION, () -> StoreLocation.parse(location));
    if (options.has(CONNECTION_OPTIONS)) {
      throw options.place(
          CONNECTION_OPTIONS,
          new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "CONNECTION_OPTIONS is not supported on a source of files. Leave it out."));
    }
    if (options.string(RESOURCE_MANAGER).isPresent() && defaults.type() != DataSource.Type.HADOOP) {
      throw options.error(RESOURCE_MANAGER, RESOURCE_MANAGER + " needs TYPE = HADOOP.");
    }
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
    context
        .edit()
        .put(
            new DataSource(
                header,
                location,
                defaults.type(),
                credentialId,
                pushdown,
                defaults.connectionOptions(),
                options.recorded(defaults.options(), List.of(RESOURCE_MANAGER))));
  }
}
