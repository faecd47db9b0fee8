package dev.sluice.database;

import com.google.common.base.Strings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement's transaction on one connection: all that differs between products once they are
 * connected. One thread at a time may use it, though any may {@link #interrupt}.
 */
abstract class Link {
  /** Turns the current row of a catalog query into a value. */
  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** One column of a foreign key, and the column that it refers to. */
  record KeyPart(String key, String column, String table, String referenced) {}

  final Connection connection;

  Link(Connection connection) {
    this.connection = connection;
  }

  abstract Product product();

  /** The table or view of exactly this name. */
  abstract Optional<RemoteTable> find(String schema, String table) throws SQLException;

  abstract RemoteRows query(String sql) throws SQLException;

  /** Asks the source to stop what it is doing for this connection. */
  abstract void interrupt() throws SQLException;

  /** Empty where the database has no schemas. */
  String defaultSchema() throws SQLException {
    return Strings.nullToEmpty(connection.getSchema());
  }

  List<String> schemas() throws SQLException {
    return collect(connection.getMetaData().getSchemas(), row -> row.getString("TABLE_SCHEM"));
  }

  List<String> tables(String schema) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), pattern(schema), "%", null)) {
      while (rows.next()) {
        String kind = Strings.nullToEmpty(rows.getString("TABLE_TYPE"));
        if (kind.contains("TABLE") || kind.contains("VIEW")) {
          names.add(rows.getString("TABLE_NAME"));
        }
      }
    }
    return names;
  }

  List<String> primaryKey(String schema, String table) throws SQLException {
    ResultSet rows =
        connection
            .getMetaData()
            .getPrimaryKeys(connection.getCatalog(), Strings.emptyToNull(schema), table);
    return collect(rows, row -> Map.entry(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")))
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The parts of the keys that refer to tables of the same schema, each key's in order. */
  List<KeyPart> foreignKeys(String schema, String table) throws SQLException {
    List<KeyPart> parts = new ArrayList<>();
    try (ResultSet rows =
        connection
            .getMetaData()
            .getImportedKeys(connection.getCatalog(), Strings.emptyToNull(schema), table)) {
      while (rows.next()) {
        if (Strings.nullToEmpty(rows.getString("PKTABLE_SCHEM")).equals(schema)) {
          String parent = rows.getString("PKTABLE_NAME");
          parts.add(
              new KeyPart(
                  Objects.requireNonNullElse(rows.getString("FK_NAME"), table + "_" + parent),
                  rows.getString("FKCOLUMN_NAME"),
                  parent,
                  rows.getString("PKCOLUMN_NAME")));
        }
      }
    }
    return parts;
  }

  /** One that {@link #interrupt} reaches. */
  Statement newStatement() throws SQLException {
    return connection.createStatement();
  }

  /** Runs any statement, and gives the first column of its rows, if it has any. */
  final List<String> run(String sql) throws SQLException {
    try (Statement statement = newStatement()) {
      return statement.execute(sql)
          ? collect(statement.getResultSet(), row -> row.getString(1))
          : List.of();
    }
  }

  void endTransaction() throws SQLException {
    connection.rollback();
  }

  /** A pattern for JDBC's metadata that matches only the name; for no name, any. */
  final @Nullable String pattern(String name) throws SQLException {
    String escape = Strings.nullToEmpty(connection.getMetaData().getSearchStringEscape());
    return Strings.emptyToNull(
        name.replace(escape, escape + escape)
            .replace("_", escape + "_")
            .replace("%", escape + "%"));
  }

  final <T> List<T> select(String sql, List<String> parameters, RowMapper<T> mapper)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setString(i + 1, parameters.get(i));
      }
      return collect(statement.executeQuery(), mapper);
    }
  }

  static <T> List<T> collect(ResultSet rows, RowMapper<T> mapper) throws SQLException {
    try (rows) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(mapper.map(rows));
      }
      return values;
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static String quote(String name, String mark) {
    return mark + name.replace(mark, mark + mark) + mark;
  }
}
