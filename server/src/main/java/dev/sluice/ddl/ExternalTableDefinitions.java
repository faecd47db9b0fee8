package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.ExternalTable.RejectType;
import dev.sluice.catalog.ExternalTable.Rejects;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.database.TableDescription;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.TextFormat;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.Listings;
import dev.sluice.lake.RejectFolder;
import dev.sluice.sql.ast.ColumnDefinition;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.store.Keys;
import dev.sluice.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** CREATE and ALTER EXTERNAL TABLE. Both check that the source can be reached. */
final class ExternalTableDefinitions {
  private static final String LOCATION = "LOCATION";
  private static final String DATA_SOURCE = "DATA_SOURCE";
  private static final String FILE_FORMAT = "FILE_FORMAT";
  private static final String REJECT_TYPE = "REJECT_TYPE";
  private static final String REJECT_VALUE = "REJECT_VALUE";
  private static final String REJECT_SAMPLE = "REJECT_SAMPLE_VALUE";
  private static final String TABLE_OPTIONS = "TABLE_OPTIONS";
  private static final String REJECT_FOLDER = ExternalTable.REJECTED_ROW_LOCATION;
  private static final List<String> OPTIONS =
      List.of(
          LOCATION,
          DATA_SOURCE,
          MaxStaleness.OPTION,
          FILE_FORMAT,
          REJECT_TYPE,
          REJECT_VALUE,
          REJECT_SAMPLE,
          REJECT_FOLDER,
          TABLE_OPTIONS,
          DeltaOptions.VERSION,
          DeltaOptions.TIMESTAMP);
  private static final List<String> FILE_OPTIONS =
      List.of(
          FILE_FORMAT,
          REJECT_TYPE,
          REJECT_VALUE,
          REJECT_SAMPLE,
          REJECT_FOLDER,
          TABLE_OPTIONS,
          DeltaOptions.VERSION,
          DeltaOptions.TIMESTAMP);

  private final ExternalTables tables;

  ExternalTableDefinitions(ExternalTables tables) {
    this.tables = tables;
  }

  void create(Definition.Create create, DefinitionContext context) {
    Names names = new Names(context);
    Header header = names.newHeader(create.kind(), create.name());
    Options options = new Options("EXTERNAL TABLE", create.options(), OPTIONS);
    Database database = names.databaseOf(header);
    ExternalTable table =
        new ExternalTable(
            header,
            Columns.declared(create.columns(), database),
            sourceId(options, names, database).orElseThrow(options.missing(DATA_SOURCE)),
            options.string(LOCATION).orElseThrow(options.missing(LOCATION)),
            formatId(options, names, database).orElse(null),
            rejects(options, Rejects.NONE),
            recorded(options, Map.of()));
    Reach.requireSource(table.dataSourceId(), context);
    if (isInDatabase(table, context)) {
      addRemote(table, create.columns(), options, context);
    } else {
      addFiles(table, options, context);
    }
  }

  /** The columns stay, and so does each option that is left out. */
  void alter(Definition.Alter alter, DefinitionContext context) {
    Names names = new Names(context);
    ExternalTable old = (ExternalTable) names.require(alter.kind(), alter.name());
    Options options = new Options("EXTERNAL TABLE", alter.options(), OPTIONS);
    Database database = names.databaseOf(old.header());
    ExternalTable table =
        new ExternalTable(
            context.edit().modifiedHeader(old),
            old.columns(),
            sourceId(options, names, database).orElse(old.dataSourceId()),
            options.string(LOCATION).orElse(old.location()),
            formatId(options, names, database).orElse(old.fileFormatId()),
            rejects(options, old.rejects()),
            recorded(options, old.options()));
    Reach.requireSource(table.dataSourceId(), context);
    boolean inDatabase = isInDatabase(table, context);
    if (inDatabase != isInDatabase(old, context)) {
      throw options.error(
          DATA_SOURCE,
          "A table cannot move between files and a database. Drop it and create it again.");
    }
    if (inDatabase) {
      addRemote(table, List.of(), options, context);
    } else {
      addFiles(table, options, context);
    }
  }

  /** A new choice of Delta version replaces the old one, of either kind. */
  private static Map<String, String> recorded(Options options, Map<String, String> old) {
    Map<String, String> kept = new LinkedHashMap<>(old);
    if (DeltaOptions.NAMES.stream().anyMatch(options::has)) {
      DeltaOptions.NAMES.forEach(kept::remove);
    }
    options.checkMaxStaleness();
    return options.recorded(
        options.recorded(kept, DeltaOptions.NAMES),
        List.of(TABLE_OPTIONS, REJECT_FOLDER, MaxStaleness.OPTION));
  }

  private static boolean isInDatabase(ExternalTable table, DefinitionContext context) {
    return DatabaseLocation.isDatabase(
        context.edit().current().get(DataSource.class, table.dataSourceId()).location());
  }

  /**
   * Adds a table of a relational source.
   *
   * @param written the statement's column list, for placing errors; empty if it has none
   */
  private void addRemote(
      ExternalTable table,
      List<ColumnDefinition> written,
      Options options,
      DefinitionContext context) {
    for (String name : FILE_OPTIONS) {
      if (options.has(name)) {
        throw options.error(
            name, name + " is for files, and this table is in a database. Leave it out.");
      }
    }
    // A name that is taken is refused before the source is contacted.
    context.edit().put(table);
    TableDescription remote =
        options.checking(LOCATION, () -> tables.describeTable(table, context));
    if (table.columns().isEmpty()) {
      Database database = new Names(context).databaseOf(table.header());
      context.edit().put(table.withColumns(RemoteColumns.inferred(remote, database)));
    }
    for (int index = 0; index < table.columns().size(); index++) {
      try {
        RemoteColumns.check(table.columns().get(index), remote);
      } catch (SluiceException e) {
        throw written.isEmpty() ? e : e.at(written.get(index).name().position());
      }
    }
  }

  private void addFiles(ExternalTable table, Options options, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    DataSource source = edit.current().get(DataSource.class, table.dataSourceId());
    if (source.type() == DataSource.Type.BLOB_STORAGE) {
      throw options.error(
          DATA_SOURCE,
          "Data source %s has TYPE = BLOB_STORAGE, which is for bulk loads. Use one without it."
              .formatted(source.name()));
    }
    int formatId =
        Optional.ofNullable(table.fileFormatId()).orElseThrow(options.missing(FILE_FORMAT));
    FileFormat format = edit.current().get(FileFormat.class, formatId);
    if (format.type() != FileFormat.Type.DELTA) {
      DeltaOptions.refuse(options);
    }
    checkTableOptions(options);
    options.checking(LOCATION, () -> Keys.normalize(table.location()));
    options
        .string(REJECT_FOLDER)
        .ifPresent(path -> options.checking(REJECT_FOLDER, () -> RejectFolder.relativeKey(path)));

    // A name that is taken is refused before the source is contacted.
    edit.put(table);
    FileTable files = tables.fileTable(table, edit.current(), context.openKeys());
    try {
      if (table.columns().isEmpty()) {
        List<Column> inferred =
            tables.infer(files, false, new Listings(), context.scanContext()).columns();
        Database database = new Names(context).databaseOf(table.header());
        List<Column> columns = Columns.derived(inferred, database);
        boolean sampled =
            format.type() == FileFormat.Type.DELIMITEDTEXT || format.type() == FileFormat.Type.JSON;
        edit.put(sampled ? table.withSampledColumns(columns) : table.withColumns(columns));
      } else {
        tables.checkReachable(files, context.scanContext());
      }
    } catch (SluiceException e) {
      throw options.place(LOCATION, e);
    }
  }

  /** Only text files can grow, but the option is checked for any. */
  private static void checkTableOptions(Options options) {
    options
        .string(TABLE_OPTIONS)
        .ifPresent(
            json ->
                options.checking(
                    TABLE_OPTIONS,
                    () -> TextFormat.of(OptionSyntax.FILE_FORMAT, Map.of(TABLE_OPTIONS, json))));
  }

  private static Optional<Integer> sourceId(Options options, Names names, Database database) {
    return options
        .identifier(DATA_SOURCE)
        .map(option -> names.referencedId(ObjectKind.EXTERNAL_DATA_SOURCE, database, option));
  }

  private static Optional<Integer> formatId(Options options, Names names, Database database) {
    return options
        .identifier(FILE_FORMAT)
        .map(option -> names.referencedId(ObjectKind.EXTERNAL_FILE_FORMAT, database, option));
  }

  private static Rejects rejects(Options options, Rejects old) {
    RejectType type = options.choice(REJECT_TYPE, RejectType.class).orElse(old.type());
    // A count says nothing about a percentage, so a new type starts afresh.
    Optional<Rejects> kept = Optional.of(old).filter(rejects -> rejects.type() == type);
    if (type == RejectType.VALUE) {
      if (options.has(REJECT_SAMPLE)) {
        throw options.error(REJECT_SAMPLE, "REJECT_SAMPLE_VALUE needs REJECT_TYPE = PERCENTAGE.");
      }
      Optional<Integer> limit = options.wholeNumber(REJECT_VALUE, 0, Integer.MAX_VALUE);
      return limit.map(rows -> new Rejects(type, rows, 0)).or(() -> kept).orElse(Rejects.NONE);
    }
    Function<String, SluiceException> needs =
        name -> options.error(REJECT_TYPE, "REJECT_TYPE = PERCENTAGE needs " + name + ".");
    return new Rejects(
        type,
        options
            .percentage(REJECT_VALUE)
            .or(() -> kept.map(Rejects::value))
            .orElseThrow(() -> needs.apply(REJECT_VALUE)),
        options
            .wholeNumber(REJECT_SAMPLE, 1, Integer.MAX_VALUE)
            .or(() -> kept.map(Rejects::sampleRows))
            .orElseThrow(() -> needs.apply(REJECT_SAMPLE)));
  }
}
