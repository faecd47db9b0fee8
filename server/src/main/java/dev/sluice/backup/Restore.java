package dev.sluice.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.OwnerOnlyFile;
import dev.sluice.security.ServiceKeys;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Makes a data folder from a backup. */
public final class Restore {
  private Restore() {}

  /**
   * Fills a folder that holds no database and no key. A failure leaves it without either.
   *
   * @param password asked for only if the backup has one
   */
  public static void into(Path dataFolder, Path backup, Supplier<String> password) {
    Path database = dataFolder.resolve(Backups.DATABASE);
    Path keys = dataFolder.resolve(ServiceKeys.FILE);
    Path draft = dataFolder.resolve(Backups.DATABASE + ".partial");
    if (Stream.of(database, keys, dataFolder.resolve(Backups.DATABASE + ".wal"))
        .anyMatch(Files::exists)) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "%s already holds data, which a restore never replaces. Choose a new folder with --data."
              .formatted(dataFolder));
    }
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(Files.newInputStream(backup)))) {
      ZipEntry entry = zip.getNextEntry();
      if (entry != null && entry.getName().equals(Backups.KEYS)) {
        ServiceKeys.restore(new String(zip.readAllBytes(), UTF_8), password.get(), dataFolder);
        entry = zip.getNextEntry();
      }
      if (entry == null || !entry.getName().equals(Backups.DATABASE)) {
        throw new IOException("it is not a backup of Sluice");
      }
      // Reading an entry to its end checks its checksum.
      try (FileOutputStream file = new FileOutputStream(draft.toFile())) {
        zip.transferTo(file);
        file.getFD().sync();
      }
      Files.move(draft, database);
      OwnerOnlyFile.syncFolder(dataFolder);
    } catch (IOException e) {
      Stream.of(keys, draft).map(Path::toFile).forEach(File::delete);
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "Cannot restore from %s (%s). Check the file, and the free space.".formatted(backup, e),
          e);
    }
  }
}
