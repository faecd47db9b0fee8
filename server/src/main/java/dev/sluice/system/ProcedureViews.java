package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.standard;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Schema;
import dev.sluice.sql.parse.TSqlParser;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views that list stored procedures. A procedure's text shows with its secrets masked. */
final class ProcedureViews {
  private record Entry(
      Database database, Schema schema, Procedure procedure, @Nullable String definition) {}

  /** A procedure or a function. */
  private record StoredText(int id, @Nullable String definition, boolean schemaBound) {}

  private ProcedureViews() {}

  static List<SystemView> all() {
    return List.of(
        ObjectViews.objects("procedures", Procedure.class, procedure -> true),
        sys("sql_modules", ProcedureViews::modules)
            .column("object_id", INT, StoredText::id)
            .nullable("definition", TEXT, StoredText::definition)
            .column("uses_ansi_nulls", BIT, entry -> true)
            .column("uses_quoted_identifier", BIT, entry -> true)
            .column("is_schema_bound", BIT, StoredText::schemaBound),
        standard("ROUTINES", ProcedureViews::entries)
            .column("SPECIFIC_CATALOG", NAME, entry -> entry.database().name())
            .column("SPECIFIC_SCHEMA", NAME, entry -> entry.schema().name())
            .column("SPECIFIC_NAME", NAME, entry -> entry.procedure().name())
            .column("ROUTINE_CATALOG", NAME, entry -> entry.database().name())
            .column("ROUTINE_SCHEMA", NAME, entry -> entry.schema().name())
            .column("ROUTINE_NAME", NAME, entry -> entry.procedure().name())
            .column("ROUTINE_TYPE", text(20), entry -> "PROCEDURE")
            .column("ROUTINE_BODY", text(30), entry -> "SQL")
            .nullable("ROUTINE_DEFINITION", TEXT, Entry::definition)
            .column("CREATED", DATETIME, entry -> entry.procedure().header().created())
            .column("LAST_ALTERED", DATETIME, entry -> entry.procedure().header().modified()));
  }

  private static Stream<StoredText> modules(SystemState state) {
    return Stream.concat(
        entries(state)
            .map(entry -> new StoredText(entry.procedure().id(), entry.definition(), false)),
        ObjectViews.inSchemas(state, InlineFunction.class)
            .map(
                function ->
                    new StoredText(
                        function.id(),
                        state.definition(function, TSqlParser.redact(function.definition())),
                        function.schemaBound())));
  }

  private static Stream<Entry> entries(SystemState state) {
    Catalog catalog = state.catalog();
    return state
        .inDatabase(Schema.class)
        .flatMap(
            schema ->
                catalog.dependents(Procedure.class, schema.id()).stream()
                    .map(
                        procedure ->
                            new Entry(
                                catalog.databaseOf(schema),
                                schema,
                                procedure,
                                state.definition(procedure, procedure.definition()))));
  }
}
