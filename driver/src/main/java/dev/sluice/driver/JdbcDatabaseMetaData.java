package dev.sluice.driver;

import dev.sluice.wire.EscapeFunctions;
import dev.sluice.wire.MetadataQuery;
import dev.sluice.wire.Release;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names the product, and lists the server's objects by querying its system views. */
public final class JdbcDatabaseMetaData extends DriverCapabilities {
  private final JdbcConnection connection;
  private @Nullable Set<String> serverFunctions;

  JdbcDatabaseMetaData(JdbcConnection connection) {
    this.connection = connection;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return connection.url();
  }

  @Override
  public String getUserName() {
    return connection.session().state().user;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  @Override
  public String getDatabaseProductName() {
    return "Sluice";
  }

  @Override
  public String getDatabaseProductVersion() {
    return connection.session().serverVersion();
  }

  @Override
  public int getDatabaseMajorVersion() {
    return Release.major(getDatabaseProductVersion());
  }

  @Override
  public int getDatabaseMinorVersion() {
    return Release.minor(getDatabaseProductVersion());
  }

  @Override
  public String getDriverName() {
    return "Sluice JDBC Driver";
  }

  @Override
  public String getDriverVersion() {
    return Release.VERSION;
  }

  @Override
  public int getDriverMajorVersion() {
    return Release.major(Release.VERSION);
  }

  @Override
  public int getDriverMinorVersion() {
    return Release.minor(Release.VERSION);
  }

  @Override
  public int getJDBCMajorVersion() {
    return 4;
  }

  @Override
  public int getJDBCMinorVersion() {
    return 3;
  }

  @Override
  public String getNumericFunctions() throws SQLException {
    return EscapeFunctions.NUMERIC.offeredBy(serverFunctions());
  }

  @Override
  public String getStringFunctions() throws SQLException {
    return EscapeFunctions.STRING.offeredBy(serverFunctions());
  }

  @Override
  public String getSystemFunctions() throws SQLException {
    return EscapeFunctions.SYSTEM.offeredBy(serverFunctions());
  }

  @Override
  public String getTimeDateFunctions() throws SQLException {
    return EscapeFunctions.TIME_DATE.offeredBy(serverFunctions());
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return run(MetadataQuery.catalogs());
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schema)
      throws SQLException {
    return run(MetadataQuery.schemas(catalog, schema));
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return run(MetadataQuery.tableTypes());
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    return run(
        MetadataQuery.tables(catalog, schema, table, types == null ? null : Arrays.asList(types)));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return run(MetadataQuery.columns(catalog, schema, table, column));
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return run(MetadataQuery.typeInfo());
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return run(MetadataQuery.primaryKeys(catalog, schema, table));
  }

  @Override
  public ResultSet getImportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return run(MetadataQuery.importedKeys(catalog, schema, table));
  }

  @Override
  public ResultSet getExportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return run(MetadataQuery.exportedKeys(catalog, schema, table));
  }

  @Override
  public ResultSet getCrossReference(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String foreignCatalog,
      @Nullable String foreignSchema,
      @Nullable String foreignTable)
      throws SQLException {
    return run(
        MetadataQuery.exportedKeys(catalog, schema, table)
            .referredToBy(foreignCatalog, foreignSchema, foreignTable));
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return run(MetadataQuery.indexes(catalog, schema, table, unique));
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schema, @Nullable String function)
      throws SQLException {
    return run(MetadataQuery.functions(catalog, schema, function));
  }

  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String function, String column)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.FUNCTION_COLUMNS);
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String procedure)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.PROCEDURES);
  }

  @Override
  public ResultSet getProcedureColumns(
      String catalog, String schema, String procedure, String column) throws SQLException {
    return EmptyResults.of(connection, EmptyResults.PROCEDURE_COLUMNS);
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.TABLE_PRIVILEGES);
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.COLUMN_PRIVILEGES);
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int scope, boolean nullable)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.ROW_COLUMNS);
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.ROW_COLUMNS);
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.PSEUDO_COLUMNS);
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String type, int[] kinds)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.USER_TYPES);
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String type) throws SQLException {
    return EmptyResults.of(connection, EmptyResults.SUPER_TYPES);
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schema, String table) throws SQLException {
    return EmptyResults.of(connection, EmptyResults.SUPER_TABLES);
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String type, String attribute)
      throws SQLException {
    return EmptyResults.of(connection, EmptyResults.ATTRIBUTES);
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return EmptyResults.of(connection, EmptyResults.CLIENT_INFO);
  }

  private synchronized Set<String> serverFunctions() throws SQLException {
    if (serverFunctions == null) {
      Set<String> names = new HashSet<>();
      try (ResultSet functions = getFunctions(null, null, null)) {
        while (functions.next()) {
          names.add(functions.getString("FUNCTION_NAME"));
        }
      }
      serverFunctions = names;
    }
    return serverFunctions;
  }

  private ResultSet run(MetadataQuery query) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(query.sql());
    statement.closeOnCompletion();
    for (int i = 0; i < query.parameters().size(); i++) {
      statement.setString(i + 1, query.parameters().get(i));
    }
    return statement.executeQuery();
  }
}
