package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.BufferedInputStream;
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
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** A file's text as UTF-8 without a byte order mark, or an error that says what the file is. */
public final class TextInput {
  /** How many bytes {@link #peek} needs to push back. */
  public static final int HEAD_BYTES = 1024;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final String GZIP = "\037\213";
  private static final String UTF8_MARK = "\357\273\277";

  private TextInput() {}

  public static InputStream open(TextFile file, TextFormat format) throws IOException {
    InputStream raw = file.content().get();
    try {
      return decode(decompress(raw, file.name(), format), file.name(), format);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  private static InputStream decompress(InputStream raw, String file, TextFormat format)
      throws IOException {
    PushbackInputStream input = new PushbackInputStream(raw, HEAD_BYTES);
    Compression compression = format.compression(file);
    String option = format.nameOf(TextOption.COMPRESSION);
    if (peek(input).startsWith(GZIP) != (compression == Compression.GZIP)) {
      throw unreadable(
          file,
          compression == Compression.GZIP
              ? "is not gzip, which its name or %s says it is".formatted(option)
              : "is gzip. Set %s = '%s'"
                  .formatted(
                      option,
                      format.syntax() == OptionSyntax.FILE_FORMAT
                          ? "org.apache.hadoop.io.compress.GzipCodec"
                          : "GZIP"));
    }
    return switch (compression) {
      case NONE -> input;
      case GZIP -> new WholeGzipStream(input, BUFFER_BYTES);
      case DEFLATE -> new InflaterInputStream(new BufferedInputStream(input, BUFFER_BYTES));
      case SNAPPY -> new HadoopSnappyStream(input);
    };
  }

  private static InputStream decode(InputStream bytes, String file, TextFormat format)
      throws IOException {
    PushbackInputStream input = new PushbackInputStream(bytes, HEAD_BYTES);
    checkEncoding(peek(input), file, format);
    if (!format.charset().equals(UTF_8)) {
      input =
          new PushbackInputStream(
              new Utf8Bytes(new InputStreamReader(input, format.charset().newDecoder())),
              HEAD_BYTES);
    }
    input.skipNBytes(peek(input).startsWith(UTF8_MARK) ? UTF8_MARK.length() : 0);
    return input;
  }

  /** Nothing is guessed, but a file that plainly is not what was declared is not read as that. */
  private static void checkEncoding(String head, String file, TextFormat format) {
    if (head.startsWith("PAR1\025") || head.startsWith("PK\003\004")) {
      throw unreadable(
          file,
          "is %s, not text. Check the format, or narrow the location with a pattern such as *.csv"
              .formatted(head.startsWith("PK") ? "a zip archive or a workbook" : "Parquet"));
    }
    String option = format.nameOf(TextOption.ENCODING);
    boolean marked = head.startsWith("\377\376") || head.startsWith("\376\377");
    if (format.charset().name().matches(".*UTF-(16|32).*")) {
      // Every separator and line break has a zero byte.
      if (!marked && !head.isEmpty() && head.indexOf(0) < 0) {
        throw undecodable(file, format);
      }
    } else if (marked
        || head.startsWith("\0", 1)
        || head.contains("\r\0\n\0")
        || head.endsWith("\n\0")) {
      throw unreadable(file, "looks like UTF-16. Set %s = 'UTF16'".formatted(option));
    } else if (head.startsWith(UTF8_MARK) && !format.charset().equals(UTF_8)) {
      throw unreadable(file, "begins with the byte order mark of UTF-8. Leave out " + option);
    }
  }

  static SluiceException undecodable(String place, TextFormat format) {
    Charset charset = format.charset();
    String option = format.nameOf(TextOption.ENCODING);
    return unreadable(
        place,
        "has bytes that are not %s. Declare its encoding with %s, such as %s = '%s'"
            .formatted(
                charset.equals(StatedOptions.UTF16) ? "UTF-16" : charset.name(),
                option,
                option,
                charset.equals(UTF_8) ? "1252" : "UTF8"));
  }

  public static SluiceException failure(String file, TextFormat format, IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return undecodable(file, format);
    }
    return cause instanceof ZipException || cause instanceof EOFException
        ? unreadable(
            file,
            "is a damaged or incomplete %s file. Write it again"
                .formatted(Ascii.toLowerCase(format.compression(file).name())))
        : new SluiceException(
            ErrorCode.SOURCE_UNAVAILABLE, "Cannot read %s. Try again.".formatted(file), cause);
  }

  /** The first bytes, a character for each. */
  public static String peek(PushbackInputStream input) throws IOException {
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
