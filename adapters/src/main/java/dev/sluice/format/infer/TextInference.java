package dev.sluice.format.infer;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.json.JsonSample;
import dev.sluice.format.text.HeaderNames;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.format.text.TextSample;
import dev.sluice.format.text.TextSample.Row;
import dev.sluice.scan.ScanContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Infers the columns of text and JSON tables from the start of some of their files. */
public final class TextInference {
  private static final int FIRST_FILE_BYTES = 200 << 10;
  private static final int OTHER_FILE_BYTES = 16 << 10;
  private static final int MOST_FILES = 16;
  private static final int MOST_COLUMNS = 4096;

  private final String table;
  private final List<TextFile> files;
  private final ScanContext context;
  private final Map<String, ColumnSample> columns = new LinkedHashMap<>();
  private final List<String> remarks = new ArrayList<>();

  /** For one use. It samples the first file, the last, and others spread evenly between. */
  public TextInference(String table, List<TextFile> all, ScanContext context) {
    this.table = table;
    this.context = context;
    int count = Math.min(MOST_FILES, all.size());
    files =
        IntStream.range(0, count)
            .mapToObj(i -> all.get((int) ((long) i * (all.size() - 1) / Math.max(1, count - 1))))
            .toList();
  }

  /** Without {@code detectDialect}, a default that plainly does not fit the files is an error. */
  public Inferred delimited(TextFormat stated, boolean detectDialect) {
    return finish(sample(stated, detectDialect), "has no row");
  }

  /** For a table that declares its columns: only how its files are written. */
  public Inferred dialect(TextFormat stated) {
    TextFormat format = sample(stated, true);
    return new Inferred(
        ColumnTypes.infer(List.copyOf(columns.values()), format, List.of()).format(),
        List.of(),
        remarks);
  }

  private TextFormat sample(TextFormat stated, boolean detectDialect) {
    TextFormat format = stated;
    for (TextFile file : files) {
      if (columns.isEmpty()) {
        format = settleDialect(file, stated, detectDialect);
      }
      add(file, TextSample.read(file, format, budget(), context), format);
    }
    return format;
  }

  private TextFormat settleDialect(TextFile file, TextFormat stated, boolean detect) {
    Separators separators = new Separators(file, stated, context);
    if (!detect) {
      separators.check(stated);
    }
    TextFormat format = detect ? separators.detect(stated) : stated;
    List<Row> rows = TextSample.read(file, format, OTHER_FILE_BYTES, context);
    if (rows.isEmpty()) {
      return format;
    }
    Headings headings =
        new Headings(file.name(), rows, stated.states(TextOption.FIRST_ROW), remarks::add);
    if (!detect) {
      headings.check(format);
      return format;
    }
    format = headings.detect(format);
    return format.states(TextOption.SKIP_EMPTY_ROWS) || Separators.usualWidth(rows) == 1
        ? format
        : format.with(TextOption.SKIP_EMPTY_ROWS, "TRUE");
  }

  private void add(TextFile file, List<Row> rows, TextFormat format) {
    if (rows.isEmpty()) {
      return;
    }
    List<Row> data = rows.subList(format.headerRow() ? 1 : 0, rows.size());
    List<String> names =
        HeaderNames.of(
            format.headerRow() ? header(rows.get(0), data) : Collections.nCopies(width(data), ""));
    if (!columns.isEmpty()
        && names.stream().map(HeaderNames::key).noneMatch(columns::containsKey)) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "%s line %s names none of the columns of the files before it. The files of a table need the same terminator, and their headers on the same line: narrow the location."
              .formatted(file.name(), rows.get(0).line()));
    }
    List<ColumnSample> samples = names.stream().map(this::column).toList();
    String nullValue = format.nullValue();
    for (Row row : data) {
      // The scan rejects such rows, so they say nothing of the types.
      if (!row.malformed() && row.span() <= names.size()) {
        for (int field = 0; field < row.span(); field++) {
          samples
              .get(field)
              .add(
                  row.cell(field).equals(nullValue) ? "" : row.cell(field),
                  file.name(),
                  row.line());
        }
      }
    }
  }

  /** Without the empty cells at its end that have nothing below them. */
  private static List<String> header(Row row, List<Row> data) {
    int used = data.stream().mapToInt(Row::span).max().orElse(0);
    return row.cells().subList(0, Math.max(row.span(), Math.min(row.cells().size(), used)));
  }

  /** The first row's, unless most rows are wider. A rare wider row is misread, and is rejected. */
  private static int width(List<Row> rows) {
    int first = rows.get(0).cells().size();
    return 2 * rows.stream().filter(row -> row.cells().size() > first).count() > rows.size()
        ? Separators.usualWidth(rows)
        : first;
  }

  public Inferred json(TextFormat format) {
    for (TextFile file : files) {
      context.checkCancelled();
      for (JsonSample.Member member : JsonSample.read(file, format, budget())) {
        if (HeaderNames.isName(member.key())) {
          add(column(member.key()), member, file);
        }
      }
    }
    return finish(
        format,
        "begins with no valid JSON object that has keys. A JSON file holds one object to a line, or one array of objects; there is nothing");
  }

  private static void add(ColumnSample column, JsonSample.Member member, TextFile file) {
    column.add(member.text(), file.name(), member.line());
    if (member.kind() == JsonSample.Kind.STRING || member.kind() == JsonSample.Kind.NESTED) {
      column.ruleOutNumbers();
    }
    if (member.kind() == JsonSample.Kind.LITERAL || member.kind() == JsonSample.Kind.NESTED) {
      column.ruleOutMoments();
    }
  }

  private int budget() {
    return columns.isEmpty() ? FIRST_FILE_BYTES : OTHER_FILE_BYTES;
  }

  private ColumnSample column(String name) {
    ColumnSample column =
        columns.computeIfAbsent(HeaderNames.key(name), key -> new ColumnSample(name));
    if (columns.size() > MOST_COLUMNS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s has more than %s columns. Declare those that you need."
              .formatted(table, MOST_COLUMNS));
    }
    return column;
  }

  private Inferred finish(TextFormat format, String lack) {
    if (columns.isEmpty()) {
      throw new SluiceException(
          files.isEmpty() ? ErrorCode.SOURCE_NOT_FOUND : ErrorCode.BAD_FILE,
          "%s %s to infer columns from. Declare the columns."
              .formatted(
                  files.isEmpty() ? "The location of " + table : files.get(0).name(),
                  files.isEmpty() ? "has no file" : lack));
    }
    return ColumnTypes.infer(List.copyOf(columns.values()), format, remarks);
  }
}
