package dev.sluice.conformance.acceleration;

import dev.sluice.testing.Azurite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;

/** Where files lie. */
interface Place {
  /** The name of its data source. */
  String source();

  void add(String path, byte[] content) throws IOException;

  /** Leaves as little trace as it can. The content has the size of the old. */
  void replace(String path, byte[] content) throws IOException;

  void delete(String path) throws IOException;

  /** A local folder. */
  record Disk(Path root) implements Place {
    @Override
    public String source() {
      return "disk";
    }

    @Override
    public void add(String path, byte[] content) throws IOException {
      Path file = root.resolve(path);
      Files.createDirectories(file.getParent());
      Files.move(Files.write(root.resolve("next"), content), file, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void replace(String path, byte[] content) throws IOException {
      Path file = root.resolve(path);
      FileTime modified = Files.getLastModifiedTime(file);
      Files.write(file, content, StandardOpenOption.WRITE);
      Files.setLastModifiedTime(file, modified);
    }

    @Override
    public void delete(String path) throws IOException {
      Files.delete(root.resolve(path));
    }
  }

  /** A container in the emulator. */
  record Blobs(Azurite azurite, String container) implements Place {
    @Override
    public String source() {
      return "blobs";
    }

    @Override
    public void add(String path, byte[] content) {
      azurite.upload(container, path, content);
    }

    @Override
    public void replace(String path, byte[] content) {
      add(path, content);
    }

    @Override
    public void delete(String path) {
      azurite.container(container).getBlobClient(path).delete();
    }
  }
}
