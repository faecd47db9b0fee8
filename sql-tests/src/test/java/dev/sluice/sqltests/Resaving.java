package dev.sluice.sqltests;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A random table, saved in a random one of the ways that people and spreadsheets save tables.
 *
 * @param rows as {@link TextFiles} shows them
 * @param options those that declare how it was saved
 * @param causes the options that a message may name in place of the right rows
 */
record Resaving(String text, List<String> rows, String options, List<String> causes) {
  static final List<String> NAMES = List.of("id", "customer", "day", "amount", "zip");
  static final String SCHEMA =
      "WITH (id int, customer nvarchar(40), day date, amount decimal(12,2), zip varchar(5))";

  private static final List<String> CUSTOMERS =
      List.of("Zoë", "Lee, Ann", "a;b", "say \"hi\"", "two\nlines", "x|y", "O'Hara", "東京");

  static Resaving random(Random random) {
    String separator = pick(random, ",", ";", "\t", "|");
    String lineEnd = pick(random, "\n", "\r\n", "\r");
    String dates =
        pick(
            random,
            "yyyy-MM-dd",
            "yyyy-MM-dd",
            "dd/MM/yyyy",
            "M/d/yyyy",
            "dd.MM.yyyy",
            "yyyy/MM/dd",
            "dd MMM yyyy");
    String point = pick(random, ".", ".", ",");
    String thousands = pick(random, "", "", point.equals(".") ? "," : ".");
    boolean quoteAll = random.nextInt(4) == 0;
    boolean total = random.nextInt(6) == 0;
    String empty = separator.repeat(NAMES.size() - 1);
    List<String> lines =
        new ArrayList<>(
            pick(
                random,
                List.of(),
                List.of(),
                List.of("sep=" + separator),
                List.of("Sales report", ""),
                List.of("Sales" + empty, empty),
                List.of("# Exported: 2024-01-05", "# Source: shop")));
    int firstRow = lines.size() + 1;
    Function<List<String>, String> join =
        cells ->
            cells.stream()
                .map(
                    cell ->
                        quoteAll
                                || cell.contains(separator)
                                || cell.contains("\"")
                                || cell.contains("\n")
                            ? '"' + cell.replace("\"", "\"\"") + '"'
                            : cell)
                .collect(Collectors.joining(separator));
    lines.add(join.apply(NAMES));
    List<String> rows = new ArrayList<>();
    int count = 2 + random.nextInt(8);
    for (int id = 1; id <= count; id++) {
      String customer = CUSTOMERS.get(random.nextInt(CUSTOMERS.size()));
      LocalDate day =
          LocalDate.of(2024, 1 + random.nextInt(12), 1 + random.nextInt(pick(random, 12, 12, 28)));
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(2_000_000) - 500_000, 2);
      String zip = "0" + (1000 + random.nextInt(9000));
      String number =
          String.format(Locale.ROOT, "%,.2f", amount)
              .replace(",", "_")
              .replace(".", point)
              .replace("_", thousands);
      lines.add(
          join.apply(
              List.of(
                  Integer.toString(id),
                  customer,
                  day.format(DateTimeFormatter.ofPattern(dates, Locale.ENGLISH)),
                  number,
                  zip)));
      rows.add(
          String.join(
              ", ", Integer.toString(id), customer, day.toString(), amount.toString(), zip));
      if (random.nextInt(10) == 0) {
        lines.add(pick(random, "", "  ", empty));
      }
    }
    if (total) {
      lines.add(join.apply(List.of("Total", "", "", "12" + point + "50", "")));
    }
    List<String> causes = new ArrayList<>();
    causes.addAll(total ? List.of("FOOTER_ROWS") : List.of());
    causes.addAll(dates.matches("dd.MM.yyyy|M/d/yyyy") ? List.of("DATEFORMAT") : List.of());
    causes.addAll(
        point.equals(",") && separator.equals(",") ? List.of("DECIMAL_SEPARATOR") : List.of());
    return new Resaving(
        pick(random, "", "\uFEFF")
            + String.join(lineEnd, lines)
            + lineEnd.repeat(random.nextInt(3)),
        rows,
        (", FORMAT = 'CSV', HEADER_ROW = TRUE, SKIP_EMPTY_ROWS = TRUE, FIELDTERMINATOR = '%s', FIRSTROW = %s, FOOTER_ROWS = %s,"
                + " DATEFORMAT = '%s', DECIMAL_SEPARATOR = '%s', THOUSANDS_SEPARATOR = '%s'")
            .formatted(separator, firstRow, total ? 1 : 0, dates, point, thousands),
        causes);
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
