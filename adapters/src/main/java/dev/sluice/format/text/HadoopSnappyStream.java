package dev.sluice.format.text;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.ZipException;
import org.xerial.snappy.Snappy;

/**
 * Snappy as Hadoop frames it: each block is its length, then chunks that each follow theirs.
 * Hadoop's own reader ends quietly in a file that is cut short.
 */
final class HadoopSnappyStream extends InputStream {
  private static final int LONGEST_CHUNK = 64 << 20;

  private final DataInputStream input;
  private InputStream chunk = InputStream.nullInputStream();
  private int leftInBlock;

  HadoopSnappyStream(InputStream input) {
    this.input = new DataInputStream(input);
  }

  @Override
  public int read() throws IOException {
    return fill() ? chunk.read() : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    return fill() ? chunk.read(target, offset, length) : -1;
  }

  private boolean fill() throws IOException {
    while (chunk.available() == 0) {
      if (leftInBlock == 0) {
        byte[] header = input.readNBytes(Integer.BYTES);
        if (header.length == 0) {
          return false;
        }
        require(header.length == Integer.BYTES);
        leftInBlock = ByteBuffer.wrap(header).getInt();
      } else {
        readChunk();
      }
    }
    return true;
  }

  private void readChunk() throws IOException {
    int length = input.readInt();
    require(length > 0 && length <= LONGEST_CHUNK);
    byte[] compressed = input.readNBytes(length);
    require(compressed.length == length && Snappy.isValidCompressedBuffer(compressed));
    int size = Snappy.uncompressedLength(compressed);
    require(size >= 0 && size <= Math.min(leftInBlock, LONGEST_CHUNK));
    leftInBlock -= size;
    chunk = new ByteArrayInputStream(Snappy.uncompress(compressed));
  }

  private static void require(boolean condition) throws ZipException {
    if (!condition) {
      throw new ZipException("Not Hadoop's framing of Snappy");
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
