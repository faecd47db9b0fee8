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
    boolean hasRow = skipToFirstRow(blocks, row, format, context) > 0;
    FileLayout layout = layout(file, row, hasRow);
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

  /** The columns, by index, that the file's rows give rather than its path. */
  public Set<Integer> columnsIn(TextFile file) {
    TextFormat format = table.format();
    try (InputStream text = TextInput.open(file, format)) {
      RowSplitter row = new RowSplitter(file.name(), format);
      boolean hasRow = skipToFirstRow(new BlockCutter(text, row, 0), row, format, context) > 0;
      return layout(file, row, hasRow).readers().stream()
          .map(FieldReader::index)
          .collect(Collectors.toSet());
    } catch (IOException reportedByTheScan) {
      return file.fromPath().keySet();
    }
  }

  private FileLayout layout(TextFile file, RowSplitter row, boolean hasRow) {
    if (hasRow && table.format().headerRow()) {
      row.requireUtf8();
      return FileLayout.byName(table, file, row.fields().texts());
    }
    return FileLayout.byPosition(table, file, hasRow ? row.fields().texts() : List.of());
  }

  /** Peeks at the first row that is not skipped or blank. Returns its number, or 0 if none. */
  static long skipToFirstRow(
      BlockCutter blocks, RowSplitter row, TextFormat format, ScanContext context)
      throws IOException {
    int firstRow = format.firstRow();
    for (long number = 1; blocks.peek(); number++) {
      if (number >= firstRow && !row.isBlank()) {
        return number;
      }
      blocks.drop();
      context.checkCancelled();
    }
    return 0;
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
