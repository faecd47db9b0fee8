package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.FastValues;
import dev.sluice.scan.Layout;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.DatePattern;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one field of each row as one declared column. */
final class FieldReader {
  /** CAST drops every comma from money, which would make a decimal comma's 3,50 into 350. */
  private static final Pattern STRAY_COMMA = Pattern.compile(",(?!\\d{3}(?!\\d))|\\..*,|\\d{4},");

  private final Column column;
  private final DataType type;
  private final int field;
  private final boolean verbatim;
  private final boolean keepsEmptyQuotes;
  private final @Nullable DatePattern datePattern;
  private final @Nullable Object whenEmpty;

  FieldReader(Column column, int field, TextFormat format, @Nullable DatePattern datePattern) {
    this.column = column;
    this.type = column.type();
    this.field = field;
    this.verbatim = Layout.of(type) == Layout.BYTES;
    this.keepsEmptyQuotes = verbatim && format.keepsEmptyQuotes();
    this.datePattern = type.kind().isTemporal() ? datePattern : null;
    this.whenEmpty =
        format.useTypeDefault() && type.kind() != TypeKind.UNIQUEIDENTIFIER
            ? TextConverter.convert(type.kind().isNumeric() ? "0" : "", type)
            : null;
  }

  Column column() {
    return column;
  }

  int field() {
    return field;
  }

  /** Text and binary, which are copied rather than converted. */
  boolean isVerbatim() {
    return verbatim;
  }

  /** Sets a column that is not verbatim. Returns null, or why the row is rejected. */
  @Nullable String convert(RowSplitter source, ColumnVector vector, int row) {
    byte[] bytes = source.bytes();
    int start = field < source.fieldCount() ? source.start(field) : 0;
    int end = field < source.fieldCount() ? source.end(field) : 0;
    while (start < end && isBlank(bytes[start])) {
      start++;
    }
    while (start < end && isBlank(bytes[end - 1])) {
      end--;
    }
    if (start == end) {
      vector.set(row, whenEmpty);
      return checkEmpty();
    }
    if (datePattern == null && FastValues.read(bytes, start, end, vector, row)) {
      return null;
    }
    String text = new String(bytes, start, end - start, UTF_8);
    try {
      Object value =
          datePattern == null ? TextConverter.convert(text, type) : datePattern.convert(text, type);
      if (type.kind().isMoney() && STRAY_COMMA.matcher(text).find()) {
        return "The comma in %s does not separate thousands.".formatted(TextConverter.quote(text));
      }
      vector.set(row, value);
      return null;
    } catch (SluiceException e) {
      return e.problem();
    }
  }

  /** Checks a verbatim column. Returns null, or why the row is rejected. */
  @Nullable String check(RowSplitter source, boolean rejectOverlong) {
    if (isEmpty(source)) {
      return checkEmpty();
    }
    return rejectOverlong && isOverlong(source) ? overlong(source) : null;
  }

  /** Sets a verbatim column of a row that was accepted. */
  void copy(RowSplitter source, ColumnVector vector, int row) {
    if (isEmpty(source)) {
      vector.set(row, whenEmpty);
      return;
    }
    if (isOverlong(source)) {
      throw new SluiceException(
          ErrorCode.TEXT_TOO_LONG,
          "%s, column %s: %s Declare the column longer."
              .formatted(source.place(), column.name(), overlong(source)));
    }
    int start = source.start(field);
    if (type.kind() == TypeKind.BINARY) {
      vector.set(
          row,
          Arrays.copyOf(Arrays.copyOfRange(source.bytes(), start, end(source)), type.precision()));
    } else {
      vector.setBytes(row, source.bytes(), start, end(source) - start);
    }
  }

  private boolean isEmpty(RowSplitter source) {
    return field >= source.fieldCount()
        || (source.start(field) == source.end(field)
            && !(keepsEmptyQuotes && source.isQuoted(field)));
  }

  private @Nullable String checkEmpty() {
    return whenEmpty == null && !column.nullable()
        ? "The field is empty, but the column is NOT NULL."
        : null;
  }

  private int end(RowSplitter source) {
    int end = source.end(field);
    while (type.kind().isPadded() && end > source.start(field) && source.bytes()[end - 1] == ' ') {
      end--;
    }
    return end;
  }

  private boolean isOverlong(RowSplitter source) {
    int start = source.start(field);
    if (source.end(field) - start <= type.precision()) {
      return false;
    }
    int length = 0;
    for (int at = end(source) - 1; at >= start; at--) {
      boolean continuation = (source.bytes()[at] & 0xC0) == 0x80;
      length += continuation && type.kind().isText() ? 0 : 1;
    }
    return length > type.precision();
  }

  private String overlong(RowSplitter source) {
    return "%s is too long for %s.".formatted(TextConverter.quote(source.text(field)), type);
  }

  private static boolean isBlank(byte value) {
    return value == ' ' || value == '\t';
  }
}
