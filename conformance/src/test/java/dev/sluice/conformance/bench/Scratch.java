package dev.sluice.conformance.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that closing deletes. */
public record Scratch(Path path) implements AutoCloseable {
  public Scratch() throws IOException {
    this(Files.createTempDirectory("sluice-bench-"));
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
