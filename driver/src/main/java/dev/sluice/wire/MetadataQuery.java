package dev.sluice.wire;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The query on a system view that answers a DatabaseMetaData call. Names travel as parameters, and
 * a null name or pattern does not narrow the search.
 */
public final class MetadataQuery {
  private final String view;
  private final String order;
  private final List<String> conditions = new ArrayList<>();
  private final List<String> parameters = new ArrayList<>();

  private MetadataQuery(String view, String order) {
    this.view = view;
    this.order = order;
  }

  public static MetadataQuery catalogs() {
    return new MetadataQuery("catalogs", "TABLE_CAT");
  }

  public static MetadataQuery schemas(@Nullable String catalog, @Nullable String schemaPattern) {
    return new MetadataQuery("schemas", "TABLE_CATALOG, TABLE_SCHEM")
        .equal("TABLE_CATALOG", catalog)
        .like("TABLE_SCHEM", schemaPattern);
  }

  public static MetadataQuery tableTypes() {
    return new MetadataQuery("table_types", "TABLE_TYPE");
  }

  public static MetadataQuery tables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable List<String> types) {
    return new MetadataQuery("tables", "TABLE_TYPE, TABLE_CAT, TABLE_SCHEM, TABLE_NAME")
        .equal("TABLE_CAT", catalog)
        .like("TABLE_SCHEM", schemaPattern)
        .like("TABLE_NAME", tablePattern)
        .among("TABLE_TYPE", types);
  }

  public static MetadataQuery columns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern) {
    return new MetadataQuery("columns", "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, ORDINAL_POSITION")
        .equal("TABLE_CAT", catalog)
        .like("TABLE_SCHEM", schemaPattern)
        .like("TABLE_NAME", tablePattern)
        .like("COLUMN_NAME", columnPattern);
  }

  public static MetadataQuery typeInfo() {
    return new MetadataQuery("type_info", "DATA_TYPE");
  }

  public static MetadataQuery primaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table) {
    return new MetadataQuery("primary_keys", "COLUMN_NAME").table("", catalog, schema, table);
  }

  public static MetadataQuery importedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table) {
    return new MetadataQuery("foreign_keys", "PKTABLE_CAT, PKTABLE_SCHEM, PKTABLE_NAME, KEY_SEQ")
        .table("FK", catalog, schema, table);
  }

  public static MetadataQuery exportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table) {
    return new MetadataQuery("foreign_keys", "FKTABLE_CAT, FKTABLE_SCHEM, FKTABLE_NAME, KEY_SEQ")
        .table("PK", catalog, schema, table);
  }

  /** Narrows {@link #exportedKeys} to those of one referring table. */
  public MetadataQuery referredToBy(
      @Nullable String catalog, @Nullable String schema, @Nullable String table) {
    return table("FK", catalog, schema, table);
  }

  public static MetadataQuery indexes(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean uniqueOnly) {
    MetadataQuery query =
        new MetadataQuery("indexes", "NON_UNIQUE, [TYPE], INDEX_NAME, ORDINAL_POSITION");
    if (uniqueOnly) {
      query.conditions.add("NON_UNIQUE = 0");
    }
    return query.table("", catalog, schema, table);
  }

  public static MetadataQuery functions(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String namePattern) {
    return new MetadataQuery(
            "functions", "FUNCTION_CAT, FUNCTION_SCHEM, FUNCTION_NAME, [SPECIFIC_NAME]")
        .equal("FUNCTION_CAT", catalog)
        .like("FUNCTION_SCHEM", schemaPattern)
        .like("FUNCTION_NAME", namePattern);
  }

  public String sql() {
    String filter = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    return "SELECT * FROM sys.jdbc_" + view + filter + " ORDER BY " + order;
  }

  public List<String> parameters() {
    return Collections.unmodifiableList(parameters);
  }

  private MetadataQuery table(
      String prefix, @Nullable String catalog, @Nullable String schema, @Nullable String table) {
    return equal(prefix + "TABLE_CAT", catalog)
        .equal(prefix + "TABLE_SCHEM", schema)
        .equal(prefix + "TABLE_NAME", table);
  }

  private MetadataQuery equal(String column, @Nullable String name) {
    return name == null ? this : where(column, " = ?", name);
  }

  private MetadataQuery like(String column, @Nullable String pattern) {
    if (pattern == null || pattern.equals("%")) {
      return this;
    }
    return where(column, " LIKE ? ESCAPE '\\'", toTransactSql(pattern));
  }

  private MetadataQuery where(String column, String test, String argument) {
    // In JDBC an empty name asks for the objects that have none.
    conditions.add((argument.isEmpty() ? "COALESCE(" + column + ", '')" : column) + test);
    parameters.add(argument);
    return this;
  }

  private MetadataQuery among(String column, @Nullable List<String> names) {
    if (names != null) {
      String marks = String.join(", ", Collections.nCopies(names.size(), "?"));
      conditions.add(names.isEmpty() ? "1 = 0" : column + " IN (" + marks + ")");
      parameters.addAll(names);
    }
    return this;
  }

  /** Makes plain a bracket, which only T-SQL takes for a wildcard, and a lone backslash. */
  private static String toTransactSql(String pattern) {
    StringBuilder result = new StringBuilder();
    int next = 0;
    while (next < pattern.length()) {
      char current = pattern.charAt(next++);
      if (current == '\\'
          && next < pattern.length()
          && "%_\\[".indexOf(pattern.charAt(next)) >= 0) {
        result.append(current).append(pattern.charAt(next++));
      } else {
        result.append(current == '\\' || current == '[' ? "\\" : "").append(current);
      }
    }
    return result.toString();
  }
}
