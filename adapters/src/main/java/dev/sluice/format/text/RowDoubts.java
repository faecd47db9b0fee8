package dev.sluice.format.text;

import dev.sluice.type.TextConverter;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Notices accepted rows of delimited text that look misread. Each doubt is raised once. */
final class RowDoubts {
  /** Such as 05/03/2024, which is another day in each order. */
  private static final Pattern AMBIGUOUS_DATE =
      Pattern.compile("0?([1-9]|1[0-2])[-/.](?!0?\\1\\D)0?([1-9]|1[0-2])[-/.]\\d");

  private final TextFormat format;
  private final FileLayout layout;
  private final RowSplitter row;
  private final Fields fields;
  private final Diagnosis diagnosis;
  private final Doubt.Sink sink;
  private final Set<Doubt> raised = EnumSet.noneOf(Doubt.class);
  private final int[] unformattedDates;

  RowDoubts(
      TextFormat format, FileLayout layout, RowSplitter row, Diagnosis diagnosis, Doubt.Sink sink) {
    this.format = format;
    this.layout = layout;
    this.row = row;
    this.fields = row.fields();
    this.diagnosis = diagnosis;
    this.sink = sink;
    unformattedDates =
        layout.readers().stream()
            .filter(
                reader ->
                    reader.column().type().kind().isTemporal()
                        && !format.states(TextOption.DATE_FORMAT))
            .mapToInt(FieldReader::field)
            .toArray();
  }

  void check(boolean isFirstRow, boolean keptQuotes) {
    if (isFirstRow && !format.states(TextOption.HEADER_ROW) && diagnosis.isHeading(row)) {
      raise(Doubt.HEADING, () -> "was read as data. " + diagnosis.headingAdvice(row));
    }
    if (keptQuotes) {
      raise(
          Doubt.QUOTES, () -> "has a field in quotes, which were kept. " + diagnosis.quoteAdvice());
    }
    if (fields.count() != layout.width()) {
      checkWidth();
    }
    if (fields.count() > 1
        && fields.areEmptyFrom(0)
        && !format.states(TextOption.SKIP_EMPTY_ROWS)) {
      raise(
          Doubt.EMPTY_ROW,
          () ->
              "holds only terminators, and was read as a row with no values. If a spreadsheet left such rows, set SKIP_EMPTY_ROWS = TRUE.");
    }
    for (int field : unformattedDates) {
      if (beginsWithShortNumber(field)
          && !raised.contains(Doubt.DAY_OR_MONTH)
          && AMBIGUOUS_DATE.matcher(fields.text(field)).lookingAt()) {
        raise(
            Doubt.DAY_OR_MONTH,
            () ->
                "has the date %s, which was read month first. State the order with %s, such as 'dd/MM/yyyy'."
                    .formatted(
                        TextConverter.quote(fields.text(field)),
                        format.nameOf(TextOption.DATE_FORMAT)));
      }
    }
  }

  private void checkWidth() {
    if (fields.count() < layout.width() && format.inferredColumns()) {
      raise(
          Doubt.SHORT_ROW,
          () ->
              "has %s of %s fields, and the rest were read as NULL. Check for a note, or a terminator inside a value."
                  .formatted(fields.count(), layout.width()));
    }
    if (fields.count() != layout.firstRowFields() && !fields.areEmptyFrom(layout.width())) {
      raise(
          Doubt.EXTRA_FIELDS,
          () ->
              "has more fields than the table has columns, and not as many as the first row. Check for a terminator inside a value.");
    }
  }

  void skippedBlankLine() {
    raise(
        Doubt.BLANK_LINE,
        () -> "follows a blank line, which was skipped rather than read as NULL.");
  }

  void skippedEmptyRow() {
    raise(
        Doubt.EMPTY_ROW,
        () ->
            "holds only terminators. Such rows were skipped; SKIP_EMPTY_ROWS = FALSE keeps them.");
  }

  /** Spares dates that begin with their year from being decoded. */
  private boolean beginsWithShortNumber(int field) {
    if (!fields.has(field)) {
      return false;
    }
    int start = fields.start(field);
    byte[] bytes = fields.bytes(field);
    return fields.end(field) - start > 2 && (bytes[start + 1] < '0' || bytes[start + 2] < '0');
  }

  private void raise(Doubt doubt, Supplier<String> remark) {
    if (raised.add(doubt)) {
      sink.raise(doubt, row.line(), row.place() + " " + remark.get());
    }
  }
}
