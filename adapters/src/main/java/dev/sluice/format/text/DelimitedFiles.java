package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Opens the files of a delimited table: skips titles, and binds the columns to each one's fields.
 */
public final class DelimitedFiles implements FileOpener {
  /**
   * Where a file's header or data begins.
   *
   * @param number as FIRST_ROW counts; 0 if the file has no such row
   * @param skippedNames the fields of the row that FIRST_ROW skipped last, if none is empty
   */
  record Start(long number, int skippedNames) {
    boolean hasRow() {
      return number > 0;
    }
  }

  private final TextTable table;
  private final ScanContext context;

  public DelimitedFiles(TextTable table, ScanContext context) {
    this.table = table;
    this.context = context;
  }

  @Override
  public OpenFile open(TextFile file, InputStream text, Doubt.Sink doubts) throws IOException {
    TextFormat format = table.format();
    RowSplitter row = new RowSplitter(file.name(), format);
    BlockCutter blocks = new BlockCutter(text, row, format.footerRows());
    Start start = skipToFirstRow(blocks, row, format, context);
    boolean hasRow = start.hasRow();
    FileLayout layout = layout(file, row, start);
    if (hasRow && format.headerRow()) {
      checkHeader(layout, row, doubts);
      blocks.drop();
    }
    Optional<String> betterSeparator =
        hasRow ? new Diagnosis(format, layout).otherSeparator(row) : Optional.empty();
    return new OpenFile(
        blocks,
        targets -> new DelimitedParser(table, file, layout, betterSeparator, targets, doubts));
  }

  /** The columns, by index, that the file's rows hold. A file without rows lacks no key. */
  public Set<Integer> columnsIn(TextFile file) {
    TextFormat format = table.format();
    try (InputStream text = TextInput.open(file, format)) {
      RowSplitter row = new RowSplitter(file.name(), format);
      Start start = skipToFirstRow(new BlockCutter(text, row, 0), row, format, context);
      if (!start.hasRow()) {
        return file.fromPath().keySet();
      }
      return layout(file, row, start).readers().stream()
          .map(FieldReader::index)
          .collect(Collectors.toSet());
    } catch (IOException reportedByTheScan) {
      return file.fromPath().keySet();
    }
  }

  private FileLayout layout(TextFile file, RowSplitter row, Start start) {
    if (start.hasRow() && table.format().headerRow()) {
      row.requireUtf8();
      return FileLayout.byName(table, file, row.fields().texts());
    }
    return FileLayout.byPosition(
        table, file, start.hasRow() ? row.fields().texts() : List.of(), start.skippedNames());
  }

  /** Peeks at the first row that is not skipped or blank. */
  static Start skipToFirstRow(
      BlockCutter blocks, RowSplitter row, TextFormat format, ScanContext context)
      throws IOException {
    int firstRow = format.firstRow();
    int skippedNames = 0;
    for (long number = 1; blocks.peek(); number++) {
      if (number >= firstRow && !row.isBlank()) {
        return new Start(number, skippedNames);
      }
      if (number == firstRow - 1) {
        List<String> skipped = row.fields().texts();
        skippedNames = skipped.stream().anyMatch(String::isBlank) ? 0 : skipped.size();
      }
      blocks.drop();
      context.checkCancelled();
    }
    return new Start(0, 0);
  }

  /** A column may be missing from some files, but a header with none of them is no header. */
  private void checkHeader(FileLayout layout, RowSplitter header, Doubt.Sink doubts) {
    int missing = layout.absent().size();
    if (missing > 0 && (missing == layout.readers().size() || table.files().size() == 1)) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "No row of %s %s %s"
              .formatted(
                  table.name(),
                  layout.absent().values().iterator().next(),
                  new Diagnosis(table.format(), layout).wrongHeader(header)));
    }
    if (table.format().inferredColumns() && layout.width() > layout.readers().size() - missing) {
      doubts.raise(
          Doubt.UNKNOWN_COLUMN,
          header.line(),
          header.place()
              + " names a column that the sampled files lack, and that was left out. Declare the columns to read it.");
    }
  }
}
