package dev.sluice.conformance.tpch;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Every row of a query, as the driver's objects. */
public record Answer(List<List<@Nullable Object>> rows) {
  public static Answer of(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      int width = result.getMetaData().getColumnCount();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
      return new Answer(rows);
    }
  }

  /**
   * The first way in which this differs from the expected rows. Numbers compare by value, and
   * everything else by its text.
   *
   * @param tolerance how far a number may be off, by column from 0
   */
  public Optional<String> difference(
      List<? extends List<?>> expected, IntFunction<BigDecimal> tolerance) {
    if (rows.size() != expected.size()) {
      return Optional.of(rows.size() + " rows, expected " + expected.size());
    }
    for (int row = 0; row < rows.size(); row++) {
      if (!matches(rows.get(row), expected.get(row), tolerance)) {
        return Optional.of(
            "row " + (row + 1) + " is " + rows.get(row) + ", expected " + expected.get(row));
      }
    }
    return Optional.empty();
  }

  private static boolean matches(
      List<?> actual, List<?> expected, IntFunction<BigDecimal> tolerance) {
    if (actual.size() != expected.size()) {
      return false;
    }
    for (int column = 0; column < actual.size(); column++) {
      String value = String.valueOf(actual.get(column));
      String wanted = String.valueOf(expected.get(column));
      if (actual.get(column) instanceof Number && !wanted.equals("null")) {
        BigDecimal error = new BigDecimal(value).subtract(new BigDecimal(wanted)).abs();
        if (error.compareTo(tolerance.apply(column)) > 0) {
          return false;
        }
      } else if (!value.equals(wanted)) {
        return false;
      }
    }
    return true;
  }
}
