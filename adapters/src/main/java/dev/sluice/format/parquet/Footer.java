package dev.sluice.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A Parquet file's footer. Its row groups are kept as they were stored, which is compact. */
public final class Footer {
  /** The first read is a guess at the footer's length: a sixteenth of the file, within bounds. */
  private static final int SHORTEST_GUESS = 4 << 10;

  private static final int LONGEST_GUESS = 16 << 10;

  private static final int LARGEST_MEGABYTES = 64;
  private static final int MAGIC_BYTES = 4;

  /** The footer's length, then the magic word. */
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;

  private final String file;
  private final String writer;
  private final ParquetSchema schema;
  private final long rows;
  private final Hindrances hindrances;
  private final byte[] stored;

  /** Reads a file's bytes. */
  interface Ranges {
    byte[] read(long offset, int length);
  }

  private Footer(String file, FileMetaData metadata, ParquetSchema schema, byte[] stored) {
    this.file = file;
    this.writer = String.valueOf(metadata.getCreated_by());
    this.schema = schema;
    this.stored = stored;
    long leaves = schema.columns().stream().flatMap(ParquetColumn::leafFields).count();
    for (RowGroup group : metadata.getRow_groups()) {
      if (group.getNum_rows() < 0 || group.getColumnsSize() != leaves) {
        throw damaged(file, null);
      }
    }
    // Some writers leave the file's own count at 0.
    rows =
        metadata.getRow_groups().stream()
            .mapToLong(RowGroup::getNum_rows)
            .reduce(0, Math::addExact);
    hindrances = Hindrances.of(metadata, schema);
  }

  /** The function lets files of one schema share it. */
  static Footer read(String name, long size, Ranges bytes, UnaryOperator<ParquetSchema> share) {
    int first =
        (int) Math.min(size, Longs.constrainToRange(size / 16, SHORTEST_GUESS, LONGEST_GUESS));
    byte[] tail = bytes.read(size - first, first);
    int length = footerLength(tail, size, name);
    int missing = length + TRAILER_BYTES - first;
    if (missing > 0) {
      tail = Bytes.concat(bytes.read(size - first - missing, missing), tail);
    }
    int end = tail.length - TRAILER_BYTES;
    byte[] stored = Arrays.copyOfRange(tail, end - length, end);
    try {
      FileMetaData metadata = parse(name, stored);
      return new Footer(
          name, metadata, share.apply(ParquetSchema.of(name, metadata.getSchema())), stored);
    } catch (SluiceException e) {
      throw e;
    } catch (RuntimeException e) {
      throw damaged(name, e);
    }
  }

  /** The user's name for the file. */
  public String file() {
    return file;
  }

  public ParquetSchema schema() {
    return schema;
  }

  public long rows() {
    return rows;
  }

  /** The program that wrote the file. */
  String writer() {
    return writer;
  }

  public Hindrances hindrances() {
    return hindrances;
  }

  int storedBytes() {
    return stored.length;
  }

  /** A copy of all that the footer says, which the caller may change. */
  FileMetaData metadata() {
    return parse(file, stored);
  }

  private static FileMetaData parse(String name, byte[] stored) {
    try {
      return Util.readFileMetaData(new ByteArrayInputStream(stored), stored.length);
    } catch (IOException e) {
      throw damaged(name, e);
    }
  }

  private static int footerLength(byte[] tail, long fileSize, String name) {
    String magic =
        tail.length < TRAILER_BYTES
            ? ""
            : new String(tail, tail.length - MAGIC_BYTES, MAGIC_BYTES, ISO_8859_1);
    if (magic.equals("PARE")) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED, name + " is an encrypted Parquet file, which is not supported.");
    }
    if (!magic.equals("PAR1")) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          name
              + " is not a Parquet file, or is cut short. Check FILE_FORMAT, or narrow LOCATION with a pattern such as *.parquet.");
    }
    int length =
        ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER_BYTES);
    if (length <= 0 || length > fileSize - TRAILER_BYTES - MAGIC_BYTES) {
      throw damaged(name, null);
    }
    if (length > LARGEST_MEGABYTES << 20) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The footer of %s is larger than %s MB. Write it with fewer row groups."
              .formatted(name, LARGEST_MEGABYTES));
    }
    return length;
  }

  static SluiceException damaged(String name, @Nullable Exception cause) {
    return new SluiceException(
        ErrorCode.BAD_FILE,
        "The Parquet footer of %s is damaged. Write the file again.".formatted(name),
        cause);
  }
}
