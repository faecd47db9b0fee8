package dev.sluice.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Short ways to run SQL in a test. */
public final class Sql {
  private Sql() {}

  /** Runs each script to its last statement. */
  public static void execute(Connection connection, String... scripts) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String script : scripts) {
        boolean hasRows = statement.execute(script);
        while (hasRows || statement.getUpdateCount() >= 0) {
          hasRows = statement.getMoreResults();
        }
      }
    }
  }

  /** The query's rows, each as text such as {@code 1|apple|NULL}. */
  public static List<String> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      return rows(result);
    }
  }

  /** The remaining rows, each as text such as {@code 1|apple|NULL}. */
  public static List<String> rows(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= width; column++) {
        String value = result.getString(column);
        row.add(value == null ? "NULL" : value);
      }
      rows.add(row.toString());
    }
    return rows;
  }

  /** The text as a string literal. */
  public static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }
}
