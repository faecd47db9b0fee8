package dev.sluice.conformance.differential;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one run of a query gave. */
sealed interface Outcome {
  int TIMEOUT_SECONDS = 120;

  record Failed(String sqlState, String message) implements Outcome {
    /** An overflow, a division by zero, or another fault of a value. */
    boolean isDataError() {
      return sqlState.startsWith("22");
    }
  }

  record Rows(List<String> types, List<List<String>> rows) implements Outcome {
    private static final int ROWS_SHOWN = 4;

    Optional<String> difference(Rows expected, boolean ordered) {
      if (!types.equals(expected.types)) {
        return Optional.of("types " + types + ", expected " + expected.types);
      }
      Multiset<List<String>> ours = HashMultiset.create(rows);
      Multiset<List<String>> theirs = HashMultiset.create(expected.rows);
      if (!ours.equals(theirs)) {
        return Optional.of(
            "%s rows, expected %s; extra %s, missing %s"
                .formatted(rows.size(), theirs.size(), sample(ours, theirs), sample(theirs, ours)));
      }
      return ordered && !rows.equals(expected.rows)
          ? Optional.of("the right rows in another order")
          : Optional.empty();
    }

    private static String sample(Multiset<List<String>> from, Multiset<List<String>> without) {
      return Iterables.limit(Multisets.difference(from, without), ROWS_SHOWN).toString();
    }
  }

  /**
   * Runs a query.
   *
   * @param foldsText whether to drop case and trailing blanks from text
   */
  static Outcome of(Connection connection, String sql, boolean foldsText) {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      try (ResultSet result = statement.executeQuery(sql)) {
        List<String> types = types(result.getMetaData());
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int column = 1; column <= types.size(); column++) {
            row.add(cell(result, column, foldsText));
          }
          rows.add(row);
        }
        return new Rows(types, rows);
      }
    } catch (SQLException e) {
      return new Failed(String.valueOf(e.getSQLState()), String.valueOf(e.getMessage()));
    }
  }

  private static List<String> types(ResultSetMetaData columns) throws SQLException {
    List<String> types = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      types.add(
          "%s %s(%s,%s)"
              .formatted(
                  columns.getColumnLabel(column),
                  columns.getColumnTypeName(column),
                  columns.getPrecision(column),
                  columns.getScale(column)));
    }
    return types;
  }

  private static String cell(ResultSet result, int column, boolean foldsText) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof String text) {
      return "'" + (foldsText ? fold(text) : text) + "'";
    }
    if (value instanceof Double number) {
      return Double.toString(number + 0.0); // Negative zero is zero.
    }
    // As text, because java.sql's dates have gaps.
    return value == null ? "NULL" : result.getString(column);
  }

  private static String fold(String text) {
    StringBuilder folded = new StringBuilder();
    CharMatcher.is(' ')
        .trimTrailingFrom(text)
        .codePoints()
        .map(Character::toLowerCase)
        .forEach(folded::appendCodePoint);
    return folded.toString();
  }
}
