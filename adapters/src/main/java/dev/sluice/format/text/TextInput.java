package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.zip.ZipException;

/** A file's text as UTF-8 without a byte order mark, or an error that says what the file is. */
final class TextInput {
  private static final int HEAD_BYTES = 1024;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final String GZIP = "\037\213";
  private static final String UTF8_MARK = "\357\273\277";

  /** Little-endian, unless a byte order mark says otherwise. */
  private static final Charset UTF16 = Charset.forName("x-UTF-16LE-BOM");

  private TextInput() {}

  /** Closing the result closes {@code raw}. */
  static InputStream decode(InputStream raw, String file, TextFormat format) throws IOException {
    PushbackInputStream input = new PushbackInputStream(raw, HEAD_BYTES);
    if (peek(input).startsWith(GZIP) != (format.compression(file) == Compression.GZIP)) {
      throw unreadable(
          file,
          (format.compression(file) == Compression.GZIP)
              ? "is not gzip, which DATA_COMPRESSION says it is"
              : "is gzip. Set DATA_COMPRESSION = 'org.apache.hadoop.io.compress.GzipCodec'");
    }
    if ((format.compression(file) == Compression.GZIP)) {
      input = new PushbackInputStream(new WholeGzipStream(input, BUFFER_BYTES), HEAD_BYTES);
    }
    String head = peek(input);
    if (head.startsWith("PAR1\025") || head.startsWith("PK\003\004")) {
      throw unreadable(
          file,
          "is %s, not text. Check FILE_FORMAT, or narrow LOCATION with a pattern such as *.csv"
              .formatted(head.startsWith("PK") ? "a zip archive or a workbook" : "Parquet"));
    }
    boolean marked = head.startsWith("\377\376") || head.startsWith("\376\377");
    if (format.charset().equals(UTF16)) {
      // Every separator and line break has a zero byte.
      if (!marked && !head.isEmpty() && head.indexOf(0) < 0) {
        throw unreadable(file, "is not UTF-16, which ENCODING says it is");
      }
      return new Utf8Bytes(new InputStreamReader(input, UTF16.newDecoder()));
    }
    if (marked || head.startsWith("\0", 1) || head.contains("\r\0\n\0") || head.endsWith("\n\0")) {
      throw unreadable(file, "looks like UTF-16. Set ENCODING = 'UTF16'");
    }
    input.skipNBytes(head.startsWith(UTF8_MARK) ? UTF8_MARK.length() : 0);
    return input;
  }

  static SluiceException failure(String file, IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return unreadable(file, "has bytes that are not UTF-16. Check ENCODING");
    }
    return cause instanceof ZipException || cause instanceof EOFException
        ? unreadable(file, "is a damaged or incomplete gzip file. Write it again")
        : new SluiceException(
            ErrorCode.SOURCE_UNAVAILABLE, "Cannot read %s. Try again.".formatted(file), cause);
  }

  /** The first bytes, a character for each. */
  private static String peek(PushbackInputStream input) throws IOException {
    byte[] head = input.readNBytes(HEAD_BYTES);
    input.unread(head);
    return new String(head, ISO_8859_1);
  }

  private static SluiceException unreadable(String file, String problem) {
    return new SluiceException(ErrorCode.BAD_FILE, file + " " + problem + ".");
  }

  /** A reader's characters, as UTF-8. */
  private static final class Utf8Bytes extends InputStream {
    private final Reader reader;
    private final char[] characters = new char[BUFFER_BYTES];
    private ByteBuffer bytes = ByteBuffer.allocate(0);

    Utf8Bytes(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read() throws IOException {
      return fill() ? Byte.toUnsignedInt(bytes.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, bytes.remaining());
      bytes.get(target, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (!bytes.hasRemaining()) {
        // A decoder never splits a surrogate pair between two reads of this size.
        bytes = UTF_8.encode(CharBuffer.wrap(characters, 0, Math.max(0, reader.read(characters))));
      }
      return bytes.hasRemaining();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
