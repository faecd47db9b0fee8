package dev.sluice.database;

import com.google.common.base.Strings;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds what a LOCATION means in a source, and describes it. */
final class RemoteCatalog {
  private record Found(TablePath path, RemoteTable table) {}

  private final DatabaseSource source;
  private final Link link;

  RemoteCatalog(DatabaseSource source, Link link) {
    this.source = source;
    this.link = link;
  }

  RemoteTable table(TablePath path) throws SQLException {
    return find(path).table();
  }

  TableDescription describe(TablePath path) throws SQLException {
    return describe(find(path));
  }

  List<TableDescription> describeAll(TablePath path, ScanContext context) throws SQLException {
    String schema = schema(path);
    List<TableDescription> tables = new ArrayList<>();
    for (String name : link.tables(schema).stream().sorted().toList()) {
      context.checkCancelled();
      // There is nothing to declare for a table without columns, or one dropped just now.
      Optional<Found> found = findExactly(path, schema, name);
      if (found.isPresent()) {
        tables.add(describe(found.get()));
      }
    }
    return List.copyOf(tables);
  }

  private Found find(TablePath path) throws SQLException {
    String written = path.schema() != null ? path.schema() : link.defaultSchema();
    Optional<Found> exact = findExactly(path, written, path.table());
    if (exact.isPresent()) {
      return exact.get();
    }
    String schema = schema(path);
    String table = TablePath.match(path.table(), link.tables(schema)).orElse(path.table());
    return findExactly(path, schema, table).orElseThrow(() -> missing("table or view", path));
  }

  private Optional<Found> findExactly(TablePath path, String schema, String table)
      throws SQLException {
    return link.find(schema, table)
        .map(found -> new Found(new TablePath(path.database(), schema, table), found));
  }

  private String schema(TablePath path) throws SQLException {
    String written = path.schema();
    if (written == null) {
      return link.defaultSchema();
    }
    Optional<String> schema = TablePath.match(written, link.schemas());
    // In 'db.table', the first part may repeat the database that the source already names.
    String database = path.database();
    if (schema.isEmpty() && database != null && written.equalsIgnoreCase(database)) {
      return link.defaultSchema();
    }
    return schema.orElseThrow(() -> missing("schema", new TablePath(database, written, "")));
  }

  private TableDescription describe(Found found) throws SQLException {
    TablePath path = found.path();
    List<Column> columns =
        found.table().columns().stream()
            .map(column -> new Column(column.name(), column.type(), column.nullable()))
            .toList();
    String schema = Strings.nullToEmpty(path.schema());
    return new TableDescription(
        path.table(),
        path.text(),
        columns,
        link.primaryKey(schema, path.table()),
        foreignKeys(link.foreignKeys(schema, path.table())));
  }

  private static List<TableDescription.ForeignKey> foreignKeys(List<Link.KeyPart> parts) {
    return parts.stream()
        .collect(Collectors.groupingBy(Link.KeyPart::key, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            key ->
                new TableDescription.ForeignKey(
                    key.get(0).key(),
                    key.stream().map(Link.KeyPart::column).toList(),
                    key.get(0).table(),
                    key.stream().map(Link.KeyPart::referenced).toList()))
        .toList();
  }

  private SluiceException missing(String kind, TablePath path) {
    return new SluiceException(
        ErrorCode.SOURCE_NOT_FOUND,
        "%s has no %s %s that its user may see. Check the LOCATION."
            .formatted(source, kind, path.text()));
  }
}
