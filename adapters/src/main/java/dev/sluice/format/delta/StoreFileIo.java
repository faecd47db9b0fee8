package dev.sluice.format.delta;

import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteStreams;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.ObjectStore;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A table's folder as Kernel reads it, for one task on one thread. Kernel sees it at {@link #TABLE}
 * whatever its real name, and sees the one listing of the log that it is given.
 */
final class StoreFileIo implements FileIO {
  static final String TABLE = "delta:/table";

  private static final int BLOCK_BYTES = 1 << 20;
  private static final long KEPT_BYTES = 64 << 20;

  private record Block(String key, long number) {}

  private final DeltaFolder folder;
  private final ScanContext context;
  private final NavigableMap<String, ObjectStore.Entry> log = new TreeMap<>();

  /** Kernel reads each file of the log twice: for the schema, and then for the files. */
  private final Map<Block, byte[]> blocks =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(KEPT_BYTES)
          .<Block, byte[]>weigher((block, bytes) -> bytes.length)
          .build()
          .asMap();

  StoreFileIo(DeltaFolder folder, List<ObjectStore.Entry> logFiles, ScanContext context) {
    this.folder = folder;
    this.context = context;
    logFiles.forEach(file -> log.put(file.key(), file));
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) {
    String parent = path.substring(0, path.lastIndexOf('/'));
    return Utils.toCloseableIterator(
        log.tailMap(keyOf(path)).values().stream()
            .map(file -> status(parent + file.key().substring(file.key().lastIndexOf('/')), file))
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws FileNotFoundException {
    return status(path, entry(path));
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new InputFile() {
      @Override
      public long length() throws FileNotFoundException {
        return entry(path).size();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws FileNotFoundException {
        return new BlockStream(entry(path));
      }
    };
  }

  @Override
  public Optional<String> getConf(String name) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  private String keyOf(String path) {
    return path.startsWith(TABLE + "/")
        ? folder.under(path.substring(TABLE.length()))
        : folder.resolve(path);
  }

  private ObjectStore.Entry entry(String path) throws FileNotFoundException {
    String key = keyOf(path);
    // That file only spares a listing, which is made already, and could be newer than it.
    if (path.endsWith("/_last_checkpoint")) {
      throw new FileNotFoundException(path);
    }
    return Optional.ofNullable(log.get(key))
        .or(() -> folder.store().find(key))
        .orElseThrow(() -> new FileNotFoundException(path + " is missing"));
  }

  private static FileStatus status(String path, ObjectStore.Entry file) {
    return FileStatus.of(path, file.size(), file.modifiedMillis());
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Delta tables are only read");
  }

  private final class BlockStream extends SeekableInputStream {
    private final ObjectStore.Entry file;
    private long position;

    BlockStream(ObjectStore.Entry file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long newPosition) {
      position = newPosition;
    }

    @Override
    public void readFully(byte[] target, int offset, int length) throws IOException {
      ByteStreams.readFully(this, target, offset, length);
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (position >= file.size()) {
        return length == 0 ? 0 : -1;
      }
      byte[] block =
          blocks.computeIfAbsent(new Block(file.key(), position / BLOCK_BYTES), this::fetch);
      int start = (int) (position % BLOCK_BYTES);
      int count = Math.min(length, block.length - start);
      System.arraycopy(block, start, target, offset, count);
      position += count;
      return count;
    }

    private byte[] fetch(Block block) {
      context.checkCancelled();
      long start = block.number() * BLOCK_BYTES;
      byte[] bytes = new byte[(int) Math.min(BLOCK_BYTES, file.size() - start)];
      folder.store().read(file, start, ByteBuffer.wrap(bytes));
      return bytes;
    }
  }
}
