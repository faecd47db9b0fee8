package dev.sluice.format.text;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.type.TextConverter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the rows of one delimited file, and refuses those that were plainly split wrongly. */
final class DelimitedParser implements RowParser {
  private final TextTable table;
  private final TextFile file;
  private final FileLayout layout;
  private final Optional<String> betterSeparator;
  private final RowSplitter splitter;
  private final Fields fields;
  private final RowConverter converter;
  private final Diagnosis diagnosis;
  private final RowDoubts doubts;
  private final FooterWatch footer;
  private final boolean watchesQuotes;
  private final boolean skipsEmptyRows;

  private boolean atFirstRow;
  private boolean advanced;
  private int widestRow;

  DelimitedParser(
      TextTable table,
      TextFile file,
      FileLayout layout,
      Optional<String> betterSeparator,
      Targets targets,
      Doubt.Sink sink) {
    TextFormat format = table.format();
    this.table = table;
    this.file = file;
    this.layout = layout;
    this.betterSeparator = betterSeparator;
    splitter = new RowSplitter(file.name(), format);
    fields = splitter.fields();
    List<FieldReader> fromRows =
        layout.readers().stream().filter(reader -> !file.given().contains(reader.index())).toList();
    converter = new RowConverter(fromRows, file.fromPath(), table.strict(), targets);
    diagnosis = new Diagnosis(format, layout);
    doubts = new RowDoubts(format, layout, splitter, diagnosis, sink);
    footer = new FooterWatch(format, layout.width(), splitter, sink);
    watchesQuotes = format.mayHaveUndeclaredQuotes();
    skipsEmptyRows = format.skipsEmptyRows();
  }

  @Override
  public void start(Block block, boolean first) {
    splitter.reset(block);
    footer.start(block);
    atFirstRow = first;
    advanced = false;
  }

  @Override
  public boolean next() {
    if (atFirstRow && advanced && !fields.areEmptyFrom(0)) {
      atFirstRow = false;
    }
    advanced = true;
    boolean blanks = false;
    while (splitter.next()) {
      if (fields.count() == 1 && splitter.isBlank()) {
        blanks = true;
        continue;
      }
      footer.see();
      if (skipsEmptyRows && fields.areEmptyFrom(0)) {
        doubts.skippedEmptyRow();
        continue;
      }
      if (blanks && widestRow == 1) {
        doubts.skippedBlankLine();
      }
      return true;
    }
    footer.end();
    return false;
  }

  @Override
  public @Nullable Fault add(RowBatch batch) {
    splitter.requireUtf8();
    int count = fields.count();
    widestRow = Math.max(widestRow, count);
    if (splitter.malformedField() >= 0) {
      return new Fault(
          layout.readers().stream()
              .filter(reader -> reader.field() == splitter.malformedField())
              .findFirst()
              .orElse(null),
          "Text follows a closing quote in %s. A quote inside a quoted field must be doubled."
              .formatted(TextConverter.quote(splitter.rowText())));
    }
    int quotedField = watchesQuotes ? fieldOpeningWithQuote() : -1;
    if (count != layout.width() && isMissplit(quotedField)) {
      return new Fault(
          null,
          "Expected %s fields but found %s in %s."
              .formatted(
                  count > layout.mostFields() && !table.strict()
                      ? layout.mostFields()
                      : layout.width(),
                  count,
                  TextConverter.quote(splitter.rowText())));
    }
    Fault fault = converter.add(fields, splitter, batch);
    if (fault == null) {
      doubts.check(atFirstRow, quotedField >= 0);
    }
    return fault;
  }

  /** An unpaired quote means that the terminator fell inside quotes that were not declared. */
  private boolean isMissplit(int quotedField) {
    return (table.strict()
            && fields.count()
                != (table.format().headerRow() ? layout.firstRowFields() : layout.width()))
        || !fields.areEmptyFrom(layout.mostFields())
        || (quotedField >= 0
            && IntStream.range(quotedField, layout.width())
                .mapToObj(fields::text)
                .anyMatch(
                    text -> text.startsWith("\"") && CharMatcher.is('"').countIn(text) % 2 == 1));
  }

  private int fieldOpeningWithQuote() {
    for (int field = 0; field < layout.width() && fields.has(field); field++) {
      if (fields.start(field) < fields.end(field)
          && fields.bytes(field)[fields.start(field)] == '"') {
        return field;
      }
    }
    return -1;
  }

  @Override
  public RowFinder row() {
    return splitter;
  }

  @Override
  public Fields fields() {
    return fields;
  }

  @Override
  public Optional<String> likelyCause(Fault fault) {
    return footer.advice().or(() -> diagnosis.likelyCause(splitter, fault, atFirstRow));
  }

  @Override
  public Map<Integer, String> unseenColumns() {
    TextFormat format = table.format();
    if (table.strict() || widestRow >= layout.width() || format.headerRow()) {
      return layout.absent();
    }
    // Waiting for the end of the table would let a preview show whole lines in its first column.
    if (widestRow == 1 && betterSeparator.isPresent()) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "The rows of %s do not contain the terminator %s. %s"
              .formatted(
                  file.name(),
                  TextConverter.quote(format.fieldTerminator()),
                  betterSeparator.get()));
    }
    String advice =
        betterSeparator.orElse(
            "Check %s and the column list.".formatted(format.nameOf(TextOption.FIELD_TERMINATOR)));
    Map<Integer, String> unseen = new TreeMap<>();
    for (FieldReader reader : layout.readers()) {
      if (reader.field() >= widestRow) {
        unseen.put(
            reader.index(),
            "has a field for column %s: the rows of %s have at most %s of %s. %s"
                .formatted(reader.column().name(), file.name(), widestRow, layout.width(), advice));
      }
    }
    return unseen;
  }
}
