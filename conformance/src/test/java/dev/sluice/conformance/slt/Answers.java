package dev.sluice.conformance.slt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Formats, sorts and hashes a result as sqllogictest does. */
final class Answers {
  private Answers() {}

  /** The result, in the form in which the query gives the expected one. */
  static List<String> of(ResultSet result, Case.Query query) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    if (width != query.types().length()) {
      return List.of(width + " columns");
    }
    List<Iterable<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        row.add(format(result, column, query.types().charAt(column - 1)));
      }
      rows.add(row);
    }
    if (query.sort().equals("rowsort")) {
      rows.sort(Comparators.lexicographical(Comparator.<String>naturalOrder()));
    }
    List<String> values = new ArrayList<>();
    rows.forEach(row -> row.forEach(values::add));
    if (query.sort().equals("valuesort")) {
      values.sort(Comparator.naturalOrder());
    }
    boolean isHashed =
        query.expected().size() == 1 && query.expected().get(0).contains(" values hashing to ");
    return isHashed ? List.of(hash(values)) : values;
  }

  private static String format(ResultSet result, int column, char type) throws SQLException {
    String text = result.getString(column);
    if (text == null) {
      return "NULL";
    }
    // Some queries ask for a word as an integer, which sqllogictest's own drivers read as 0.
    if (type == 'I' && text.matches("[a-z]+") && result.getObject(column) instanceof String) {
      return "0";
    }
    return switch (type) {
      case 'I' -> result.getBigDecimal(column).toBigInteger().toString();
      // C's %.3f rounds the exact binary value, and Java's rounds its shortest decimal form.
      case 'R' ->
          new BigDecimal(result.getDouble(column)).setScale(3, RoundingMode.HALF_EVEN).toString();
      default -> text.isEmpty() ? "(empty)" : text.replaceAll("[^ -~]", "@");
    };
  }

  @SuppressWarnings("deprecation") // The corpus chose MD5.
  private static String hash(List<String> values) {
    Hasher hasher = Hashing.md5().newHasher();
    values.forEach(value -> hasher.putString(value + "\n", UTF_8));
    return values.size() + " values hashing to " + hasher.hash();
  }
}
