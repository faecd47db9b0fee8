package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A hidden copy beside its target. A hard link commits it, since a rename would overwrite. */
final class LocalUpload implements WritableStore.Staged {
  private static final Logger LOG = LoggerFactory.getLogger(LocalUpload.class);

  private final Path target;
  private final Path folder;
  private final Path hidden;
  private final Function<IOException, SluiceException> failure;

  LocalUpload(Path target, Path content, Function<IOException, SluiceException> failure) {
    this.target = target;
    this.folder = requireNonNull(target.getParent());
    // With the target's extension last, other programs' *.csv would match it.
    this.hidden =
        folder.resolve(".sluice-upload-" + UUID.randomUUID() + "-" + target.getFileName() + ".tmp");
    this.failure = failure;
    try {
      Files.createDirectories(folder);
      // Files.copy of two paths would pass on a temporary file's private permissions.
      try (FileChannel copy =
          FileChannel.open(hidden, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        Files.copy(content, Channels.newOutputStream(copy));
        copy.force(true);
      }
    } catch (IOException e) {
      discard();
      throw failure.apply(e);
    }
  }

  @Override
  public boolean commit() {
    try {
      Files.createLink(target, hidden);
      try (FileChannel names = FileChannel.open(folder)) {
        names.force(true);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw failure.apply(e);
    } finally {
      discard();
    }
  }

  @Override
  public void discard() {
    try {
      Files.deleteIfExists(hidden);
    } catch (IOException e) {
      LOG.warn("Could not delete {}: {}", hidden, StoreErrors.reason(e));
    }
  }
}
