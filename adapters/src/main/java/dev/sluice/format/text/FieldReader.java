package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.FastValues;
import dev.sluice.scan.Layout;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads one field of each row as one declared column. */
public final class FieldReader {
  private static final int MOST_KNOWN_DATES = 4096;

  private final Column column;
  private final DataType type;
  private final int index;
  private final int field;
  private final ValueReader values;
  private final boolean verbatim;
  private final boolean plain;
  private final boolean inferred;
  private final boolean trims;
  private final boolean keepsEmptyQuotes;
  private final byte[] nullValue;

  /** Up to this many bytes, a value is copied as it is. */
  private final int copiedLength;

  private final @Nullable Object whenEmpty;

  /** Dates repeat, and matching a pattern is slow. The threads that read a file share this. */
  private final Map<String, Object> knownDates = new ConcurrentHashMap<>();

  /**
   * A reader of a table's column.
   *
   * @param values those of the format
   */
  public FieldReader(Column column, int index, int field, TextFormat format, ValueReader values) {
    this.column = column;
    this.type = column.type();
    this.index = index;
    this.field = field;
    this.values = values;
    verbatim = Layout.of(type) == Layout.BYTES;
    plain = values.isPlain(type);
    inferred = format.inferredColumns();
    trims = format.trimsSpaces();
    keepsEmptyQuotes = verbatim && format.keepsEmptyQuotes();
    nullValue = format.nullValue().getBytes(UTF_8);
    copiedLength =
        trims || type.kind().isPadded() || type.kind() == TypeKind.BINARY ? 0 : type.precision();
    whenEmpty =
        format.useTypeDefault() && type.kind() != TypeKind.UNIQUEIDENTIFIER
            ? TextConverter.convert(type.kind().isNumeric() ? "0" : "", type)
            : null;
  }

  public Column column() {
    return column;
  }

  /** Of the column in its table. */
  public int index() {
    return index;
  }

  public int field() {
    return field;
  }

  /** Text and binary, which are copied rather than converted. */
  boolean isVerbatim() {
    return verbatim;
  }

  /** Sets a column that is not verbatim. Returns null, or why the row is rejected. */
  @Nullable String convert(Fields source, ColumnVector vector, int row) {
    if (plain
        && isOrdinary(source)
        && readFast(source.bytes(field), source.start(field), source.end(field), vector, row)) {
      return null;
    }
    return isEmpty(source)
        ? setEmpty(vector, row)
        : convertSlowly(source.bytes(field), source.start(field), source.end(field), vector, row);
  }

  /** Whether the field is there, and neither empty nor as long as the text that means NULL. */
  private boolean isOrdinary(Fields source) {
    if (!source.has(field)) {
      return false;
    }
    int length = source.end(field) - source.start(field);
    return length != 0 && length != nullValue.length;
  }

  private boolean readFast(byte[] bytes, int start, int end, ColumnVector vector, int row) {
    return !(inferred && hasLeadingZero(bytes, start, end))
        && FastValues.read(bytes, start, end, vector, row);
  }

  private static boolean hasLeadingZero(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    return first + 1 < end && bytes[first] == '0' && bytes[first + 1] != '.';
  }

  private @Nullable String convertSlowly(
      byte[] bytes, int from, int to, ColumnVector vector, int row) {
    int start = skipBlanks(bytes, from, to);
    int end = dropBlanks(bytes, start, to);
    if (start == end) {
      return setEmpty(vector, row);
    }
    String text = new String(bytes, start, end - start, UTF_8);
    if (readCommon(text, vector, row)) {
      return null;
    }
    if (inferred && !values.holds(type, text)) {
      return "%s does not fit %s, the type that was inferred from a sample. Declare the columns, as in WITH (%s varchar(100), ...)."
          .formatted(TextConverter.quote(text), type, column.name());
    }
    try {
      Object value = values.convert(text, type);
      if (type.kind().isTemporal() && knownDates.size() < MOST_KNOWN_DATES) {
        knownDates.put(text, value);
      }
      vector.set(row, value);
      return null;
    } catch (SluiceException e) {
      return e.problem();
    }
  }

  /** Sets a value that is spelled in another common way, or returns false. */
  private boolean readCommon(String text, ColumnVector vector, int row) {
    Object known = type.kind().isTemporal() ? knownDates.get(text) : null;
    if (known != null) {
      vector.set(row, known);
      return true;
    }
    String spelled =
        plain ? text : type.kind().isNumeric() ? values.plainNumber(text).orElse("") : "";
    if (type.kind() == TypeKind.FLOAT) {
      OptionalDouble value = LongFloats.read(spelled, inferred);
      value.ifPresent(number -> vector.setDouble(row, number));
      return value.isPresent();
    }
    if (type.kind() == TypeKind.BIT
        && (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false"))) {
      vector.set(row, Boolean.valueOf(text));
      return true;
    }
    byte[] bytes = spelled.getBytes(UTF_8);
    return bytes.length > 0 && readFast(bytes, 0, bytes.length, vector, row);
  }

  private @Nullable String setEmpty(ColumnVector vector, int row) {
    vector.set(row, whenEmpty);
    return checkEmpty();
  }

  /** Checks a verbatim column. Returns null, or why the row is rejected. */
  @Nullable String check(Fields source, boolean rejectOverlong) {
    if (isEmpty(source)) {
      return checkEmpty();
    }
    return rejectOverlong && isOverlong(source) ? overlong(source) : null;
  }

  /** Sets a verbatim column of a row that was accepted. */
  void copy(Fields source, RowFinder place, ColumnVector vector, int row) {
    if (isOrdinary(source) && source.end(field) - source.start(field) <= copiedLength) {
      vector.setBytes(
          row, source.bytes(field), source.start(field), source.end(field) - source.start(field));
    } else {
      copyCarefully(source, place, vector, row);
    }
  }

  /** Whether {@link #copy} would succeed. */
  boolean fits(Fields source) {
    return !source.has(field) || !isOverlong(source) || isEmpty(source);
  }

  private void copyCarefully(Fields source, RowFinder place, ColumnVector vector, int row) {
    if (isEmpty(source)) {
      vector.set(row, whenEmpty);
      return;
    }
    if (isOverlong(source)) {
      throw new SluiceException(
          ErrorCode.TEXT_TOO_LONG,
          "%s, column %s: %s Declare the column longer."
              .formatted(place.place(), column.name(), overlong(source)));
    }
    byte[] bytes = source.bytes(field);
    int start = start(source);
    if (type.kind() == TypeKind.BINARY) {
      vector.set(
          row, Arrays.copyOf(Arrays.copyOfRange(bytes, start, end(source)), type.precision()));
    } else {
      vector.setBytes(row, bytes, start, end(source) - start);
    }
  }

  private boolean isEmpty(Fields source) {
    if (!source.has(field)) {
      return true;
    }
    int start = start(source);
    int end = source.end(field);
    return start == end
        ? !(keepsEmptyQuotes && source.isQuoted(field))
        : end - start == nullValue.length
            && !(verbatim && source.isQuoted(field))
            && Arrays.equals(source.bytes(field), start, end, nullValue, 0, nullValue.length);
  }

  private @Nullable String checkEmpty() {
    return whenEmpty == null && !column.nullable()
        ? "The field is empty, but the column is NOT NULL."
        : null;
  }

  private int start(Fields source) {
    return trims && !source.isQuoted(field)
        ? skipBlanks(source.bytes(field), source.start(field), source.end(field))
        : source.start(field);
  }

  private int end(Fields source) {
    int end = source.end(field);
    if (trims && !source.isQuoted(field)) {
      return dropBlanks(source.bytes(field), start(source), end);
    }
    while (type.kind().isPadded()
        && end > source.start(field)
        && source.bytes(field)[end - 1] == ' ') {
      end--;
    }
    return end;
  }

  private boolean isOverlong(Fields source) {
    if (source.end(field) - source.start(field) <= type.precision()) {
      return false;
    }
    int length = 0;
    int start = start(source);
    for (int at = end(source) - 1; at >= start; at--) {
      boolean continuation = (source.bytes(field)[at] & 0xC0) == 0x80;
      length += continuation && type.kind().isText() ? 0 : 1;
    }
    return length > type.precision();
  }

  private String overlong(Fields source) {
    return "%s is too long for %s.".formatted(TextConverter.quote(source.text(field)), type);
  }

  private static int skipBlanks(byte[] bytes, int from, int end) {
    int start = from;
    while (start < end && isBlank(bytes[start])) {
      start++;
    }
    return start;
  }

  private static int dropBlanks(byte[] bytes, int start, int to) {
    int end = to;
    while (start < end && isBlank(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  private static boolean isBlank(byte value) {
    return value == ' ' || value == '\t';
  }
}
