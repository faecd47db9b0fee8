package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a stream on while writing it to a file, which it hands over once the file is whole. */
final class RecordingStream extends InputStream {
  private static final Logger LOG = LoggerFactory.getLogger(RecordingStream.class);

  private final InputStream source;
  private final Path file;
  private final Consumer<Path> whenWhole;
  private final long size;
  private long missing;
  private boolean recording = true;

  RecordingStream(InputStream source, long size, Path file, Consumer<Path> whenWhole) {
    this.source = source;
    this.size = size;
    this.missing = size;
    this.file = file;
    this.whenWhole = whenWhole;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = source.read(target, offset, length);
    if (count > 0 && recording) {
      append(target, offset, count);
    }
    return count;
  }

  private void append(byte[] bytes, int offset, int count) {
    try {
      CacheFolder.createPrivate(requireNonNull(file.getParent()));
      try (OutputStream copy =
          Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        copy.write(bytes, offset, count);
      }
      missing -= count;
      if (missing == 0 && Files.size(file) == size) {
        whenWhole.accept(file);
      }
    } catch (IOException e) {
      // The query does not need the copy.
      recording = false;
      LOG.warn("Could not add a file to the cache: {}", e.toString());
    }
  }

  @Override
  public int available() throws IOException {
    return source.available();
  }

  @Override
  public void close() throws IOException {
    CacheFolder.delete(file);
    source.close();
  }
}
