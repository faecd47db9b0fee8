package dev.sluice.gateway;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/**
 * The folder that one gateway has to itself. Only {@code cache} and {@code spill} may be deleted.
 */
final class DataFolder implements AutoCloseable {
  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static DataFolder open(Path path) {
    try {
      if (!Files.exists(path)) {
        Files.createDirectories(path);
        if (Files.getFileStore(path).supportsFileAttributeView("posix")) {
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
      }
      Path root = path.toRealPath();
      DataFolder folder = new DataFolder(root, lock(root));
      // What a killed process left behind.
      if (Files.exists(folder.spill())) {
        MoreFiles.deleteRecursively(folder.spill(), RecursiveDeleteOption.ALLOW_INSECURE);
      }
      Files.createDirectories(folder.spill());
      Files.createDirectories(folder.cache());
      return folder;
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "Cannot use the data folder %s (%s). Choose another with --data.".formatted(path, e),
          e);
    }
  }

  Path root() {
    return root;
  }

  Path database() {
    return root.resolve("sluice.db");
  }

  Path audit() {
    return root.resolve("audit");
  }

  Path backups() {
    return root.resolve("backups");
  }

  Path cache() {
    return root.resolve("cache");
  }

  Path plugins() {
    return root.resolve("plugins");
  }

  Path spill() {
    return root.resolve("spill");
  }

  /** Names what this gateway keeps in clusters. A backup leaves it out, so a copy gets another. */
  String gatewayId() {
    Path file = root.resolve("gateway-id");
    try {
      String id = Files.exists(file) ? Files.readString(file).strip() : "";
      if (!id.matches("[0-9a-f]{12}")) {
        id = UUID.randomUUID().toString().replace("-", "").substring(0, 12);
        Files.writeString(file, id + "\n");
      }
      return id;
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER, "Cannot use %s (%s). Check the disk.".formatted(file, e), e);
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FileChannel lock(Path root) throws IOException {
    FileChannel channel =
        FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    boolean locked;
    try {
      locked = channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      locked = false;
    }
    if (!locked) {
      channel.close();
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "Another gateway is using the data folder %s. Stop it, or choose another with --data."
              .formatted(root));
    }
    return channel;
  }
}
