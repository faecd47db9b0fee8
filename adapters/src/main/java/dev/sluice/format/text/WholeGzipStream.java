package dev.sluice.format.text;

import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Fails unless the input ends with a member's trailer. GZIPInputStream ends quietly at a later
 * member whose header is cut or damaged, which would drop the rest of the rows.
 */
final class WholeGzipStream extends GZIPInputStream {
  private static final int TRAILER_BYTES = 8;

  private final CountingInputStream source;
  private long buffered;

  WholeGzipStream(InputStream input, int bufferSize) throws IOException {
    super(new CountingInputStream(input), bufferSize);
    source = (CountingInputStream) in;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    buffered = source.getCount();
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = super.read(target, offset, length);
    if (count < 0
        && (inf.getRemaining() + source.getCount() - buffered != TRAILER_BYTES
            || source.read() >= 0)) {
      throw new ZipException("Bytes follow the last whole member");
    }
    return count;
  }
}
