package dev.sluice.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.security.OwnerOnlyFile;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes backups into the one folder that the operator chose for them. */
public final class Backups {
  static final String DATABASE = "sluice.db";

  /** The service key under the backup's password. It comes first, if it is there. */
  static final String KEYS = "service-key.encrypted";

  private final Path folder;
  private final Path scratch;
  private final Keyring keyring;

  public Backups(Path folder, Path scratch, Keyring keyring) {
    this.folder = folder.toAbsolutePath().normalize();
    this.scratch = scratch;
    this.keyring = keyring;
  }

  /**
   * Returns the archive, which appears only when it is whole and on disk.
   *
   * @param copyDatabase writes one snapshot of the engine's database to a new file
   */
  public Path write(
      String name,
      @Nullable String password,
      Consumer<Path> copyDatabase,
      Runnable checkCancelled) {
    Path target = target(name);
    Path copy = scratch.resolve("backup-" + UUID.randomUUID());
    Path draft = folder.resolve("." + UUID.randomUUID() + ".partial");
    try {
      Files.createDirectories(folder);
      copyDatabase.accept(copy);
      // Taken after the snapshot, the keys open everything in it.
      String keys = password == null ? null : keyring.exportServiceKeys(password);
      OwnerOnlyFile.create(draft);
      archive(keys, copy, draft, checkCancelled);
      Files.move(draft, target);
      OwnerOnlyFile.syncFolder(folder);
      return target;
    } catch (FileAlreadyExistsException e) {
      throw exists(target);
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.OUT_OF_RESOURCES,
          "The backup could not be written to %s (%s). Check the folder's free space and permissions."
              .formatted(folder, e.getMessage()),
          e);
    } finally {
      Stream.of(draft, copy).map(Path::toFile).forEach(File::delete);
    }
  }

  private Path target(String name) {
    Path target;
    try {
      target = folder.resolve(name).normalize();
    } catch (InvalidPathException e) {
      target = folder;
    }
    if (!folder.equals(target.getParent())) {
      throw new SluiceException(
          ErrorCode.SOURCE_DENIED,
          "Backups go directly into %s. Give just a file name, or start the gateway with --backup-dir."
              .formatted(folder));
    }
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw exists(target);
    }
    return target;
  }

  private static void archive(
      @Nullable String keys, Path database, Path draft, Runnable checkCancelled)
      throws IOException {
    try (FileOutputStream file = new FileOutputStream(draft.toFile());
        ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(file));
        InputStream bytes = Files.newInputStream(database)) {
      zip.setLevel(Deflater.BEST_SPEED);
      if (keys != null) {
        zip.putNextEntry(new ZipEntry(KEYS));
        zip.write(keys.getBytes(UTF_8));
      }
      zip.putNextEntry(new ZipEntry(DATABASE));
      while (ByteStreams.limit(bytes, 16 << 20).transferTo(zip) > 0) {
        checkCancelled.run();
      }
      zip.finish();
      zip.flush();
      file.getFD().sync();
    }
  }

  private static SluiceException exists(Path target) {
    return new SluiceException(
        ErrorCode.OBJECT_EXISTS,
        "%s exists, and a backup never replaces one. Choose another name.".formatted(target));
  }
}
