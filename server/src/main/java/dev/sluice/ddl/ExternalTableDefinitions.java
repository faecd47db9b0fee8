package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.ExternalTable.RejectType;
import dev.sluice.catalog.ExternalTable.Rejects;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Header;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.database.TableDescription;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.lake.FileTable;
import dev.sluice.sql.ast.ColumnDefinition;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.type.Column;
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
  private static final List<String> OPTIONS =
      List.of(
          LOCATION,
          DATA_SOURCE,
          FILE_FORMAT,
          REJECT_TYPE,
          REJECT_VALUE,
          REJECT_SAMPLE,
          TABLE_OPTIONS);
  private static final List<String> FILE_OPTIONS =
      List.of(FILE_FORMAT, REJECT_TYPE, REJECT_VALUE, REJECT_SAMPLE, TABLE_OPTIONS);
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "REJECTED_ROW_LOCATION", "Leave it out: a warning gives the number of rejected rows.",
          "MAX_STALENESS", "Leave it out: every query reads the current files.");
  private static final String INCONSISTENT_READS =
      "{\"READ_OPTIONS\":[\"ALLOW_INCONSISTENT_READS\"]}";

  private final ExternalTables tables;

  ExternalTableDefinitions(ExternalTables tables) {
    this.tables = tables;
  }

  void create(Definition.Create create, DefinitionContext context) {
    Names names = new Names(context);
    Header header = names.newHeader(create.kind(), create.name());
    Options options = new Options("EXTERNAL TABLE", create.options(), OPTIONS, UNSUPPORTED);
    Database database = names.databaseOf(header);
    ExternalTable table =
        new ExternalTable(
            header,
            Columns.declared(create.columns(), database),
            sourceId(options, names, database).orElseThrow(options.missing(DATA_SOURCE)),
            options.string(LOCATION).orElseThrow(options.missing(LOCATION)),
            formatId(options, names, database).orElse(null),
            rejects(options, Rejects.NONE),
            options.recorded(Map.of(), List.of(TABLE_OPTIONS)));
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
    Options options = new Options("EXTERNAL TABLE", alter.options(), OPTIONS, UNSUPPORTED);
    Database database = names.databaseOf(old.header());
    ExternalTable table =
        new ExternalTable(
            context.edit().modifiedHeader(old),
            old.columns(),
            sourceId(options, names, database).orElse(old.dataSourceId()),
            options.string(LOCATION).orElse(old.location()),
            formatId(options, names, database).orElse(old.fileFormatId()),
            rejects(options, old.rejects()),
            options.recorded(old.options(), List.of(TABLE_OPTIONS)));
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
    if (table.columns().isEmpty() && format.type() != FileFormat.Type.PARQUET) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "List the table's columns after its name. Only Parquet files say what theirs are.");
    }
    checkTableOptions(options, context);

    // A name that is taken is refused before the source is contacted.
    edit.put(table);
    FileTable files = tables.fileTable(table, edit.current(), context.openKeys());
    try {
      if (table.columns().isEmpty()) {
        List<Column> inferred = tables.inferColumns(files, context.scanContext());
        Database database = new Names(context).databaseOf(table.header());
        edit.put(table.withColumns(Columns.derived(inferred, database)));
      } else {
        tables.checkReachable(files, context.scanContext());
      }
    } catch (SluiceException e) {
      throw options.place(LOCATION, e);
    }
  }

  /** The option only asks that a query not fail, so honouring less of it alters no answer. */
  private static void checkTableOptions(Options options, DefinitionContext context) {
    Optional<String> json = options.string(TABLE_OPTIONS);
    if (json.isEmpty()) {
      return;
    }
    if (!json.get().replaceAll("\\s", "").equalsIgnoreCase(INCONSISTENT_READS)) {
      throw options.error(TABLE_OPTIONS, "TABLE_OPTIONS must be '" + INCONSISTENT_READS + "'.");
    }
    context
        .scanContext()
        .warn(
            new Warning(
                "01000",
                "ALLOW_INCONSISTENT_READS has no effect: a query still fails if a file changes"
                    + " while it is being read."));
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
