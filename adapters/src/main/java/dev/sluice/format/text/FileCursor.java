package dev.sluice.format.text;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.TextConverter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one file of a table, a stretch at a time. */
final class FileCursor implements AutoCloseable {
  /** Rows that are read but not refused, yet may not be what the user meant. */
  enum Doubt {
    HEADING,
    QUOTES,
    EXTRA_FIELDS,
    BLANK_LINE,
    EMPTY_ROW,
    DAY_OR_MONTH
  }

  /** Such as 05/03/2024, which is another day in each order. */
  private static final Pattern AMBIGUOUS_DATE =
      Pattern.compile("0?([1-9]|1[0-2])[-/.](?!0?\\1\\D)0?([1-9]|1[0-2])[-/.]\\d");

  private final TextTable table;
  private final TextFile file;
  private final InputStream input;
  private final RowSplitter splitter;
  private final RowConverter converter;
  private final Diagnosis diagnosis;
  private final ScanContext context;
  private final BiConsumer<Doubt, String> doubts;
  private final Set<Doubt> raised = EnumSet.noneOf(Doubt.class);
  private final int expectedFields;
  private final int firstRowFields;
  private final boolean watchesQuotes;
  private final Optional<String> betterSeparator;
  private final int[] unformattedDates;
  private boolean hasRow;
  private long rowsRead;
  private long emptyRows;
  private int widestRow;
  private @Nullable String firstRejection;

  /** Takes over {@code input}, which holds the file's decoded text. */
  FileCursor(
      TextTable table,
      TextFile file,
      InputStream input,
      Function<Map<Integer, Optional<Object>>, RowConverter> converters,
      BiConsumer<Doubt, String> doubts,
      ScanContext context)
      throws IOException {
    this.table = table;
    this.file = file;
    this.input = input;
    this.doubts = doubts;
    this.context = context;
    splitter = new RowSplitter(input, file.name(), table.format(), table.columns().size());
    for (int skipped = 1; skipped < table.format().firstRow(); skipped++) {
      splitter.next();
    }
    advance();
    converter = converters.apply(hasRow && holdsPartitionColumns() ? Map.of() : file.partition());
    diagnosis = new Diagnosis(table.format(), converter.readers());
    expectedFields = converter.readers().size();
    firstRowFields = splitter.fieldCount();
    unformattedDates =
        IntStream.range(0, table.format().datePattern().isEmpty() ? expectedFields : 0)
            .filter(field -> converter.readers().get(field).column().type().kind().isTemporal())
            .toArray();
    watchesQuotes = table.format().quote().isEmpty() && !table.format().states(TextOption.QUOTE);
    betterSeparator = hasRow ? diagnosis.otherSeparator(splitter) : Optional.empty();
  }

  /** Some writers repeat a folder's value in the rows, and then every column is a field. */
  private boolean holdsPartitionColumns() {
    return splitter.fieldCount() >= table.columns().size()
        && (table.strict()
            || file.partition().entrySet().stream()
                .allMatch(entry -> fieldEquals(entry.getKey(), entry.getValue())));
  }

  private boolean fieldEquals(int column, Optional<Object> value) {
    try {
      return value.isEmpty()
          ? splitter.text(column).isEmpty()
          : value
              .get()
              .equals(
                  TextConverter.convert(splitter.text(column), table.columns().get(column).type()));
    } catch (SluiceException e) {
      return false;
    }
  }

  /** Adds rows until the batch is full, a batch's worth has been tried, or the file ends. */
  Stretch read(RowBatch batch) throws IOException {
    long firstRow = rowsRead;
    BitSet rejected = new BitSet();
    List<RejectedRow> rejects = new ArrayList<>();
    int tried = 0;
    while (hasRow && tried < RowBatch.CAPACITY && !batch.isFull()) {
      RowConverter.Fault fault = convert(batch);
      if (fault != null) {
        rejected.set(tried);
        FieldReader reader = fault.reader();
        rejects.add(
            new RejectedRow(
                table.name(),
                file.name(),
                splitter.line(),
                reader == null ? null : reader.column().name(),
                reader == null ? null : splitter.text(reader.field()),
                fault.reason(),
                splitter.rowText()));
        if (firstRejection == null) {
          firstRejection = diagnosis.explain(splitter, fault, rowsRead == emptyRows);
        }
      }
      tried++;
      rowsRead++;
      advance();
    }
    // Waiting for the end of the table would let a preview show whole lines in its first column.
    if (!table.strict() && widestRow == 1 && betterSeparator.isPresent()) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "The rows of %s do not contain the terminator %s. %s"
              .formatted(
                  file.name(),
                  TextConverter.quote(table.format().fieldTerminator()),
                  betterSeparator.get()));
    }
    return new Stretch(
        firstRow, tried, rejected, rejects, firstRejection, missingFields(), !hasRow);
  }

  private RowConverter.@Nullable Fault convert(RowBatch batch) {
    if (!splitter.isUtf8()) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "%s has bytes that are not UTF-8. Save the file as UTF-8, or check ENCODING, which may be 'UTF8' or 'UTF16'."
              .formatted(splitter.place()));
    }
    int fields = splitter.fieldCount();
    widestRow = Math.max(widestRow, fields);
    int quotedField = watchesQuotes ? fieldOpeningWithQuote() : -1;
    if (quotedField >= 0 && fields != expectedFields && hasUnpairedQuote(quotedField)) {
      // The terminator fell inside quotes, so later fields are in the wrong columns.
      return converter.wrongFieldCount(splitter);
    }
    RowConverter.Fault fault = converter.add(splitter, batch);
    if (fault == null) {
      if (rowsRead == 0 && diagnosis.isHeading(splitter)) {
        raise(Doubt.HEADING, "was read as data. " + diagnosis.headingAdvice(splitter));
      }
      if (quotedField >= 0) {
        raise(Doubt.QUOTES, "has a field in quotes, which were kept. " + Diagnosis.QUOTE_ADVICE);
      }
      if (fields > expectedFields && fields != firstRowFields) {
        raise(
            Doubt.EXTRA_FIELDS,
            "has more fields than the table has columns, and not as many as the first row. Check for a terminator inside a value.");
      }
      if (fields > 1 && holdsOnlyTerminators()) {
        emptyRows++;
        raise(
            Doubt.EMPTY_ROW,
            "holds only terminators, and was read as a row with no values. Filter such rows out if a spreadsheet left them.");
      }
      doubtDates();
    }
    return fault;
  }

  private boolean holdsOnlyTerminators() {
    for (int field = 0; field < Math.min(expectedFields, splitter.fieldCount()); field++) {
      if (splitter.start(field) < splitter.end(field)) {
        return false;
      }
    }
    return true;
  }

  private void doubtDates() {
    for (int field : unformattedDates) {
      if (!raised.contains(Doubt.DAY_OR_MONTH)
          && field < splitter.fieldCount()
          && beginsWithShortNumber(field)
          && AMBIGUOUS_DATE.matcher(splitter.text(field)).lookingAt()) {
        raise(
            Doubt.DAY_OR_MONTH,
            "has the date %s, which was read month first. State the order with DATE_FORMAT, such as 'dd/MM/yyyy'."
                .formatted(TextConverter.quote(splitter.text(field))));
      }
    }
  }

  /** Spares dates that begin with their year from being decoded. */
  private boolean beginsWithShortNumber(int field) {
    int start = splitter.start(field);
    return splitter.end(field) - start > 2
        && (splitter.bytes()[start + 1] < '0' || splitter.bytes()[start + 2] < '0');
  }

  private int fieldOpeningWithQuote() {
    for (int field = 0; field < Math.min(expectedFields, splitter.fieldCount()); field++) {
      if (splitter.bytes()[splitter.start(field)] == '"'
          && splitter.start(field) < splitter.end(field)) {
        return field;
      }
    }
    return -1;
  }

  private boolean hasUnpairedQuote(int firstField) {
    return IntStream.range(firstField, expectedFields)
        .mapToObj(splitter::text)
        .anyMatch(text -> text.startsWith("\"") && CharMatcher.is('"').countIn(text) % 2 == 1);
  }

  /** Moves to the next row that is not blank. */
  private void advance() throws IOException {
    long blanks = 0;
    hasRow = splitter.next();
    while (hasRow && splitter.isBlank()) {
      if (++blanks % RowBatch.CAPACITY == 0) {
        context.checkCancelled();
      }
      hasRow = splitter.next();
    }
    if (blanks > 0 && hasRow && rowsRead > 0 && widestRow == 1) {
      raise(Doubt.BLANK_LINE, "follows a blank line, which was skipped rather than read as NULL.");
    }
  }

  private void raise(Doubt doubt, String remark) {
    if (raised.add(doubt)) {
      doubts.accept(doubt, splitter.place() + " " + remark);
    }
  }

  private @Nullable String missingFields() {
    if (table.strict() || widestRow >= expectedFields) {
      return null;
    }
    return "has a field for column %s: the rows of %s have at most %s of %s. %s"
        .formatted(
            converter.readers().get(widestRow).column().name(),
            file.name(),
            widestRow,
            expectedFields,
            betterSeparator.orElse("Check FIELD_TERMINATOR and the column list."));
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
