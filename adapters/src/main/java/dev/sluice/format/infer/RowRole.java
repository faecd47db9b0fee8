package dev.sluice.format.infer;

import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextSample.Row;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a row is, judged by the columns in which the rows below it hold numbers and dates. */
enum RowRole {
  HEADER,
  /** Every column is text, and the row could name them. */
  LIKELY_HEADER,
  /** Every column is text, and the row has a gap or a value that comes again. */
  LIKELY_DATA,
  DATA,
  /** It has names above some such columns, and values above others. */
  UNCLEAR;

  private static final int JUDGED_ROWS = 200;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)[-+(]?\\p{Sc}?\\.?\\d[-+\\d.,:/'\\hTZE]*+[%)\\p{Sc}]?|true|false|\\d\\d?[- ][a-z]{3}[- ]\\d++");

  /** Of the first of some rows. */
  static RowRole of(List<Row> rows) {
    Row row = rows.get(0);
    List<Row> below = rows.subList(1, Math.min(rows.size(), JUDGED_ROWS));
    int names = 0;
    int years = 0;
    int values = 0;
    boolean repeats = false;
    for (int field = 0; field < row.cells().size(); field++) {
      String cell = row.cell(field);
      List<String> column = column(below, field);
      if (isMissing(cell)) {
        repeats |= field > 0 && !column.isEmpty();
      } else if (!looksLikeValue(cell)) {
        names += mostly(column, RowRole::looksLikeValue) ? 1 : 0;
        repeats |= column.contains(cell);
      } else if (YEAR.matcher(cell).matches() && !mostly(column, YEAR.asMatchPredicate())) {
        years++;
      } else {
        values++;
      }
    }
    if (values > 0) {
      return names > 0 ? UNCLEAR : DATA;
    }
    if (names > 0 || years > 2) {
      return HEADER;
    }
    return years > 0 ? UNCLEAR : repeats ? LIKELY_DATA : LIKELY_HEADER;
  }

  static boolean looksLikeValue(String cell) {
    return VALUE.matcher(cell).matches();
  }

  private static boolean isMissing(String cell) {
    return cell.isEmpty() || TextFormat.USUAL_NULLS.contains(cell);
  }

  private static List<String> column(List<Row> rows, int field) {
    return rows.stream().map(row -> row.cell(field)).filter(cell -> !isMissing(cell)).toList();
  }

  static boolean mostly(Collection<String> cells, Predicate<String> test) {
    return 2 * cells.stream().filter(test).count() > cells.size();
  }
}
