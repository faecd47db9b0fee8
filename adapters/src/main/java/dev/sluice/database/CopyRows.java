package dev.sluice.database;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.scan.ColumnVector;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import org.postgresql.copy.CopyOut;

/**
 * PostgreSQL's rows in the text format of COPY. Unlike a cursor, COPY may use parallel workers and
 * keeps sending while earlier rows are parsed, and its values need not become Java objects.
 */
final class CopyRows implements RemoteRows {
  private static final String ESCAPE_LETTERS = "bfnrtv";
  private static final String ESCAPED = "\b\f\n\r\t\013";

  private final CopyOut copy;
  private final PostgresLink link;
  private byte[] line = new byte[0];
  private byte[] unescaped = new byte[0];

  /** Where each field's tab or newline is, after a leading -1. */
  private int[] ends = {-1};

  private boolean hasBackslash;
  private boolean complete;

  CopyRows(CopyOut copy, PostgresLink link) {
    this.copy = copy;
    this.link = link;
  }

  @Override
  public boolean next() throws SQLException {
    byte[] received = copy.readFromCopy();
    if (received == null) {
      complete = true;
      return false;
    }
    line = received;
    hasBackslash = false;
    int field = 1;
    for (int at = 0; at < received.length; at++) {
      byte next = received[at];
      if (next == '\t' || next == '\n') {
        if (field == ends.length) {
          ends = Arrays.copyOf(ends, field + 1);
        }
        ends[field++] = at;
      } else if (next == '\\') {
        hasBackslash = true;
      }
    }
    return true;
  }

  @Override
  public void read(int column, ColumnVector vector, int row) {
    int start = ends[column] + 1;
    int end = ends[column + 1];
    if (!hasBackslash) {
      ExactValues.setText(vector, row, line, start, end);
    } else if (end - start == 2 && line[start] == '\\' && line[start + 1] == 'N') {
      vector.setNull(row);
    } else if (vector.type().kind().isBinary()) {
      int digits = start + "\\\\x".length();
      String hex = new String(line, digits, end - digits, US_ASCII);
      ExactValues.set(vector, row, HexFormat.of().parseHex(hex));
    } else {
      int length = unescape(start, end);
      ExactValues.setText(vector, row, unescaped, 0, length);
    }
  }

  private int unescape(int start, int end) {
    if (unescaped.length < end - start) {
      unescaped = new byte[Math.max(end - start, 2 * unescaped.length)];
    }
    int length = 0;
    for (int at = start; at < end; at++) {
      byte next = line[at];
      if (next == '\\') {
        next = line[++at];
        int letter = ESCAPE_LETTERS.indexOf(next);
        next = letter < 0 ? next : (byte) ESCAPED.charAt(letter);
      }
      unescaped[length++] = next;
    }
    return length;
  }

  @Override
  public void close() throws SQLException {
    if (complete) {
      return;
    }
    if (copy.isActive()) {
      link.interrupt();
      try {
        while (!complete) {
          complete = copy.readFromCopy() == null;
        }
      } catch (SQLException interrupted) {
        // This is how the source confirms. Had the connection failed instead, so will recovery.
      }
    }
    link.recover();
  }
}
