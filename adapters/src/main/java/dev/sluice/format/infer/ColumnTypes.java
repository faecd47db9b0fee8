package dev.sluice.format.infer;

import dev.sluice.format.text.NumberStyle;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.format.text.ValueReader;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the types of sampled columns. A spelling of numbers or dates is adopted only where the
 * sample allows no other reading; otherwise the column stays text, and a remark names the option.
 */
final class ColumnTypes {
  private static final List<NumberStyle> STYLES =
      List.of(
          new NumberStyle('.', ","),
          new NumberStyle(',', ""),
          new NumberStyle(',', "."),
          new NumberStyle(',', " "));
  private static final Pattern CENTURY = Pattern.compile("\\d{4}");

  private final List<ColumnSample> columns;
  private final Consumer<String> remarks;
  private final Set<ColumnSample> undecided = new HashSet<>();
  private TextFormat format;

  private ColumnTypes(List<ColumnSample> columns, TextFormat format, Consumer<String> remarks) {
    this.columns = columns;
    this.format = format;
    this.remarks = remarks;
  }

  /** The result's remarks follow the earlier ones. */
  static Inferred infer(List<ColumnSample> columns, TextFormat format, List<String> earlier) {
    List<String> remarks = new ArrayList<>(earlier);
    ColumnTypes types = new ColumnTypes(columns, format, remarks::add);
    types.chooseNumberStyle();
    types.chooseDateOrder();
    List<Column> typed = columns.stream().map(types::column).toList();
    return new Inferred(types.format, typed, remarks);
  }

  private Column column(ColumnSample column) {
    DataType type =
        undecided.contains(column) ? ColumnSample.TEXT : column.type(new ValueReader(format));
    if (type.equals(ColumnSample.TEXT) && !undecided.contains(column) && column.mayBeNumber()) {
      explainText(column);
    }
    return new Column(column.name(), type, true);
  }

  private void chooseNumberStyle() {
    if (format.states(TextOption.DECIMAL_SEPARATOR)
        || format.states(TextOption.THOUSANDS_SEPARATOR)) {
      return;
    }
    // Files with semicolons often come from where 1.234 is a thousand and more.
    Pattern telling = Pattern.compile(format.fieldTerminator().equals(";") ? "[.,]" : ",");
    if (columns.stream()
        .noneMatch(
            column ->
                column.mayBeNumber()
                    && RowRole.mostly(column.values(), RowRole::looksLikeValue)
                    && column.values().stream().anyMatch(telling.asPredicate()))) {
      return;
    }
    List<ColumnSample> marked =
        columns.stream()
            .filter(
                column ->
                    column.values().stream()
                        .anyMatch(value -> value.contains(",") || value.contains(".")))
            .toList();
    List<TextFormat> best =
        mostNumeric(
            Stream.concat(Stream.of(format), STYLES.stream().map(this::withStyle)).toList(),
            marked);
    TextFormat chosen = best.get(0);
    // Between commas, "1,2" is as likely a list as a number.
    boolean trusted = chosen.numberStyle().point() == '.' || !format.fieldTerminator().equals(",");
    List<ColumnSample> unclear =
        marked.stream()
            .filter(
                column ->
                    best.stream()
                        .anyMatch(style -> column.numberType(new ValueReader(style)).isPresent()))
            .filter(
                column ->
                    best.stream().anyMatch(other -> differ(column, chosen, other))
                        || (!(trusted && mayAmend()) && differ(column, chosen, format)))
            .toList();
    unclear.forEach(
        column ->
            leaveUndecided(
                column,
                "numbers",
                "DECIMAL_SEPARATOR and THOUSANDS_SEPARATOR",
                value -> value.contains(",") || value.contains(".")));
    format = unclear.isEmpty() ? chosen : format;
  }

  private TextFormat withStyle(NumberStyle style) {
    return format
        .with(TextOption.DECIMAL_SEPARATOR, String.valueOf(style.point()))
        .with(TextOption.THOUSANDS_SEPARATOR, style.thousands());
  }

  private static boolean differ(ColumnSample column, TextFormat one, TextFormat other) {
    ValueReader first = new ValueReader(one);
    ValueReader second = new ValueReader(other);
    return column.values().stream()
        .anyMatch(value -> !first.plainNumber(value).equals(second.plainNumber(value)));
  }

  private void chooseDateOrder() {
    if (format.states(TextOption.DATE_FORMAT)) {
      return;
    }
    List<TextFormat> orders =
        Stream.of("dmy", "mdy").map(order -> format.with(TextOption.DATE_FORMAT, order)).toList();
    List<ColumnSample> dates =
        columns.stream()
            .filter(column -> column.momentType(new ValueReader(format)).isEmpty())
            .filter(
                column ->
                    orders.stream()
                        .anyMatch(order -> column.momentType(new ValueReader(order)).isPresent()))
            .toList();
    List<TextFormat> fitting =
        orders.stream()
            .filter(
                order ->
                    dates.stream()
                        .allMatch(column -> column.momentType(new ValueReader(order)).isPresent()))
            .toList();
    boolean hasCenturies =
        dates.stream().allMatch(column -> column.values().stream().allMatch(CENTURY.asPredicate()));
    if (fitting.size() == 1 && hasCenturies && mayAmend()) {
      format = fitting.get(0);
    } else {
      dates.forEach(
          column ->
              leaveUndecided(
                  column,
                  "dates",
                  format.nameOf(TextOption.DATE_FORMAT) + ", such as 'dd/MM/yyyy'",
                  value -> true));
    }
  }

  /** The formats under which the most columns hold numbers, in their order. */
  private static List<TextFormat> mostNumeric(
      List<TextFormat> formats, List<ColumnSample> columns) {
    return formats.stream()
        .collect(
            Collectors.groupingBy(
                format ->
                    columns.stream()
                        .filter(column -> column.numberType(new ValueReader(format)).isPresent())
                        .count(),
                TreeMap::new,
                Collectors.toList()))
        .lastEntry()
        .getValue();
  }

  /** A file format is stored apart from its tables, so a table cannot add to it. */
  private boolean mayAmend() {
    return format.syntax() != OptionSyntax.FILE_FORMAT;
  }

  private void leaveUndecided(
      ColumnSample column, String what, String options, Predicate<String> telling) {
    undecided.add(column);
    String example = column.values().stream().filter(telling).findFirst().orElseThrow();
    remarks.accept(
        "Column %s is text, though it seems to hold %s such as %s. To read them as %s, say how they are written with %s."
            .formatted(column.name(), what, TextConverter.quote(example), what, options));
  }

  /** Names the value that keeps a column of numbers or dates from being one. */
  private void explainText(ColumnSample column) {
    ValueReader reader = new ValueReader(format);
    Predicate<String> typed =
        value ->
            Stream.of(DataType.FLOAT, DataType.DATETIME2, DataType.BIT)
                .anyMatch(type -> reader.holds(type, value));
    if (!RowRole.mostly(column.values(), RowRole::looksLikeValue)
        || !RowRole.mostly(column.values(), typed)) {
      return;
    }
    column.values().stream()
        .filter(value -> !typed.test(value) && !value.matches("\\+?\\d+"))
        .findFirst()
        .ifPresent(
            value ->
                remarks.accept(
                    "Column %s is text because of %s at %s.%s"
                        .formatted(
                            column.name(),
                            TextConverter.quote(value),
                            column.placeOf(value),
                            TextFormat.USUAL_NULLS.contains(value)
                                ? " " + format.nullAdvice(value)
                                : "")));
  }
}
