package dev.sluice.sqltests;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Saves files in a gateway's lake, and reads them with OPENROWSET through the driver. */
final class TextFiles implements AutoCloseable {
  /** What a client saw. Without an error, {@code message} holds the warnings. */
  record Outcome(
      boolean failed, List<String> names, List<String> types, List<String> rows, String message) {}

  private final TestGateway gateway = TestGateway.start();
  private final Connection connection = gateway.connect();
  private int folders;

  TextFiles() throws IOException, SQLException {}

  Connection connection() {
    return connection;
  }

  /** In a folder of its own. */
  Path save(String name, byte[] content) throws IOException {
    return Files.write(
        Files.createDirectory(gateway.lake().resolve("f" + folders++)).resolve(name), content);
  }

  /**
   * Reads every row.
   *
   * @param options each with a comma before it
   * @param schema empty, or WITH and the columns
   */
  Outcome read(Path file, String options, String schema) {
    return query(
        "SELECT * FROM OPENROWSET(BULK %s%s) %s AS r"
            .formatted(Sql.literal("file://" + file), options, schema));
  }

  Outcome query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      List<String> names = new ArrayList<>();
      List<String> types = new ArrayList<>();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        names.add(columns.getColumnLabel(column));
        types.add(columns.getColumnTypeName(column));
      }
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(", ");
        for (int column = 1; column <= names.size(); column++) {
          row.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
        }
        rows.add(row.toString());
      }
      StringBuilder warnings = new StringBuilder();
      for (SQLException warning = statement.getWarnings();
          warning != null;
          warning = warning.getNextException()) {
        warnings.append(warning.getMessage()).append('\n');
      }
      return new Outcome(false, names, types, rows, warnings.toString());
    } catch (SQLException e) {
      return new Outcome(true, List.of(), List.of(), List.of(), e.getMessage());
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    connection.close();
    gateway.close();
  }
}
