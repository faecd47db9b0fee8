package dev.sluice.format.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextInput;
import dev.sluice.format.text.TextOption;
import dev.sluice.format.text.TextSample;
import dev.sluice.format.text.TextSample.Row;
import dev.sluice.scan.ScanContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the field terminator and the quote under which a file's first rows are equally wide. */
final class Separators {
  private static final int HEAD_BYTES = 96 << 10;
  private static final int JUDGED_BYTES = 16 << 10;

  /** The first line with which Excel is told the separator. */
  private static final Pattern HINT =
      Pattern.compile("(?i)\"?sep=([^\\r\\n\"])\"?[,;\\t]*+[\\r\\n]");

  private static final Pattern IN_APOSTROPHES =
      Pattern.compile("(?:^|[,;\\t|])'[^']*+'(?:$|[,;\\t|])");
  private static final Pattern COMMA_OUTSIDE_NUMBER =
      Pattern.compile("(?<!\\d),(?! )|(?<=\\d),(?![\\d ])");

  /** A terminator, and how many rows it gives their usual width. */
  private record Fit(String terminator, long rows) {}

  private final String file;
  private final byte[] head;
  private final String text;
  private final ScanContext context;

  Separators(TextFile file, TextFormat format, ScanContext context) {
    this.file = file.name();
    this.context = context;
    try (InputStream input = TextInput.open(file, format)) {
      head = input.readNBytes(HEAD_BYTES);
    } catch (IOException e) {
      throw TextInput.failure(file.name(), format, e);
    }
    text = new String(head, UTF_8);
  }

  /** Fills in what the format leaves unstated. */
  TextFormat detect(TextFormat stated) {
    TextFormat format = stated;
    if (!format.states(TextOption.QUOTE) && quotesWithApostrophes()) {
      format = format.with(TextOption.QUOTE, "'");
    }
    Optional<String> hint = hint(format);
    if (hint.isPresent()) {
      format = format.with(TextOption.FIRST_ROW, "2");
    }
    if (format.states(TextOption.FIELD_TERMINATOR)) {
      return format;
    }
    List<String> best = hint.isPresent() ? List.of(hint.get()) : best(format);
    if (best.size() > 1) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "The rows of %s fit both %s and %s. State the one that is meant."
              .formatted(
                  file,
                  format.setting(TextOption.FIELD_TERMINATOR, best.get(0)),
                  format.setting(TextOption.FIELD_TERMINATOR, best.get(1))));
    }
    return best.isEmpty() ? format : format.with(TextOption.FIELD_TERMINATOR, best.get(0));
  }

  /** Fails if a default that the format relies on plainly does not fit. */
  void check(TextFormat format) {
    Optional<String> hint = hint(format);
    if (hint.isPresent()) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "%s begins with a sep= line, which is not data. Set %s and %s = 2."
              .formatted(
                  file,
                  format.setting(TextOption.FIELD_TERMINATOR, hint.get()),
                  format.nameOf(TextOption.FIRST_ROW)));
    }
    List<String> best = format.states(TextOption.FIELD_TERMINATOR) ? List.of() : best(format);
    if (!best.isEmpty() && !best.contains(format.fieldTerminator())) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "The rows of %s do not fit the default %s. They would fit %s."
              .formatted(
                  file,
                  format.setting(TextOption.FIELD_TERMINATOR, format.fieldTerminator()),
                  format.setting(TextOption.FIELD_TERMINATOR, best.get(0))));
    }
  }

  private Optional<String> hint(TextFormat format) {
    Matcher hint = HINT.matcher(text);
    return format.firstRow() == 1 && hint.lookingAt()
        ? Optional.of(hint.group(1))
        : Optional.empty();
  }

  private boolean quotesWithApostrophes() {
    return !text.contains("\"")
        && 2 * text.lines().filter(IN_APOSTROPHES.asPredicate()).count() > text.lines().count();
  }

  /** The terminators that fit best. Commas that all stand in numbers or prose give way in a tie. */
  private List<String> best(TextFormat format) {
    List<Fit> fits =
        TextFormat.USUAL_SEPARATORS.stream()
            .filter(
                terminator ->
                    !List.of(format.quote(), format.escape(), format.rowTerminator())
                        .contains(terminator))
            .map(
                terminator ->
                    new Fit(
                        terminator,
                        fittingRows(split(format.with(TextOption.FIELD_TERMINATOR, terminator)))))
            .toList();
    long most = fits.stream().mapToLong(Fit::rows).max().orElse(0);
    List<String> best =
        fits.stream().filter(fit -> most > 0 && fit.rows() == most).map(Fit::terminator).toList();
    return best.size() > 1 && !COMMA_OUTSIDE_NUMBER.matcher(text).find()
        ? best.stream().filter(terminator -> !terminator.equals(",")).toList()
        : best;
  }

  /** A quote that is not closed must not hide the terminator; the scan will report the quote. */
  private List<Row> split(TextFormat format) {
    try {
      return TextSample.read(file, new ByteArrayInputStream(head), format, JUDGED_BYTES, context);
    } catch (SluiceException | IOException e) {
      context.checkCancelled();
      return format.quote().isEmpty() ? List.of() : split(format.with(TextOption.QUOTE, ""));
    }
  }

  /** None unless the first row is split, or most rows from the first of that width on have it. */
  private static long fittingRows(List<Row> rows) {
    int width = usualWidth(rows);
    List<Row> table = rows.stream().dropWhile(row -> row.cells().size() != width).toList();
    long fitting =
        table.stream().filter(row -> row.cells().size() == width && !row.malformed()).count();
    boolean fits =
        width > 1
            && (rows.get(0).cells().size() > 1 || (fitting > 1 && 2 * fitting > table.size()));
    return fits ? fitting : 0;
  }

  /** The most frequent number of fields in the rows that have several, or 1. */
  static int usualWidth(List<Row> rows) {
    return rows.stream()
        .map(row -> row.cells().size())
        .filter(width -> width > 1)
        .collect(Collectors.groupingBy(width -> width, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }
}
