package dev.sluice.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * What planning needs from a Parquet file's footer.
 *
 * @param shape a digest of the whole schema, nested fields included
 */
public record Footer(List<ParquetColumn> columns, String shape, long rows) {
  private static final int FIRST_READ = 16 << 10;
  private static final int LARGEST_MEGABYTES = 64;
  private static final int MAGIC_BYTES = 4;

  /** The footer's length, then the magic word. */
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;

  public Footer {
    columns = List.copyOf(columns);
  }

  static Footer read(ObjectStore store, ObjectStore.Entry file) {
    String name = store.describe(file.key());
    byte[] tail = tail(store, file, (int) Math.min(file.size(), FIRST_READ));
    int length = footerLength(tail, file.size(), name);
    if (length + TRAILER_BYTES > tail.length) {
      tail = tail(store, file, length + TRAILER_BYTES);
    }
    try {
      int start = tail.length - TRAILER_BYTES - length;
      return of(Util.readFileMetaData(new ByteArrayInputStream(tail, start, length), length));
    } catch (IOException | RuntimeException e) {
      throw damaged(name, e);
    }
  }

  private static byte[] tail(ObjectStore store, ObjectStore.Entry file, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    store.read(file, file.size() - length, bytes);
    return bytes.array();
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

  private static Footer of(FileMetaData metadata) {
    List<SchemaElement> schema = metadata.getSchema();
    List<ParquetColumn> columns = new ArrayList<>();
    Hasher shape = Hashing.sha256().newHasher();
    // The tree is stored depth first, after its root.
    long nestedLeft = 0;
    for (SchemaElement element : schema.subList(1, schema.size())) {
      if (nestedLeft == 0) {
        columns.add(ParquetTypes.columnOf(element));
      } else {
        nestedLeft--;
      }
      nestedLeft += element.getNum_children();
      shape.putUnencodedChars(element.toString());
    }
    // Some writers leave the file's own count at 0.
    long rows = metadata.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
    return new Footer(columns, shape.hash().toString(), rows);
  }

  private static SluiceException damaged(String name, @Nullable Exception cause) {
    return new SluiceException(
        ErrorCode.BAD_FILE,
        "The Parquet footer of %s is damaged. Write the file again.".formatted(name),
        cause);
  }
}
