package dev.sluice.system;

import dev.sluice.access.Sight;
import dev.sluice.audit.AuditEvent;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that system views are computed from.
 *
 * @param databaseId the database whose view is being read
 */
public record SystemState(
    Sight sight,
    int databaseId,
    RequestLog requests,
    Supplier<List<AuditEvent>> audit,
    List<FunctionSummary> functions,
    ViewReports views) {

  /** Only what the reader may see. */
  Catalog catalog() {
    return sight.catalog();
  }

  /** Null for a reader who may not see it. */
  @Nullable String definition(CatalogObject object, String text) {
    return sight.seesDefinition(object) ? text : null;
  }

  /** The visible columns of the database's tables and views. */
  Stream<ColumnEntry<TableEntry>> columns() {
    return tables()
        .flatMap(table -> ColumnEntry.of(table, table.relation().columns()))
        .filter(entry -> sight.seesColumn(entry.table().relation(), entry.column().name()));
  }

  /** The objects of a kind that sit directly in the database. */
  <T extends CatalogObject> Stream<T> inDatabase(Class<T> kind) {
    return catalog().dependents(kind, databaseId).stream();
  }

  /** The database, or nothing once it has been dropped. */
  Stream<Database> database() {
    return catalog().find(Database.class, databaseId).stream();
  }

  /** The tables and views that users defined in the database. */
  Stream<TableEntry> tables() {
    return database().flatMap(this::tablesOf);
  }

  Stream<TableEntry> tablesOf(Database database) {
    return catalog().dependents(Schema.class, database.id()).stream()
        .filter(schema -> !schema.isTemporary())
        .flatMap(
            schema ->
                catalog().dependents(Relation.class, schema.id()).stream()
                    .map(relation -> new TableEntry(database, schema, relation)));
  }

  /** A database's schemas, the two that hold system views included. */
  Stream<SchemaEntry> schemasOf(Database database) {
    return Stream.concat(
        catalog().dependents(Schema.class, database.id()).stream()
            .filter(schema -> !schema.isTemporary())
            .map(schema -> new SchemaEntry(database, schema.id(), schema.name())),
        Stream.of(
            new SchemaEntry(database, Schema.SYS_ID, Schema.SYS),
            new SchemaEntry(database, Schema.INFORMATION_SCHEMA_ID, Schema.INFORMATION_SCHEMA)));
  }

  record SchemaEntry(Database database, int id, String name) {}

  record TableEntry(Database database, Schema schema, Relation relation) {
    boolean isView() {
      return relation instanceof View;
    }
  }
}
