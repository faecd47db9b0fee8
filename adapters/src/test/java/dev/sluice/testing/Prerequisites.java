package dev.sluice.testing;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** Skips a test that needs something this machine lacks, or fails it under sluice.requireAll. */
public final class Prerequisites {
  private Prerequisites() {}

  public static void require(boolean present, String what) {
    if (!present && Boolean.getBoolean("sluice.requireAll")) {
      throw new AssertionError(what + " is missing, and sluice.requireAll is set.");
    }
    Assumptions.assumeTrue(present, what + " is missing.");
  }

  /** A program on the PATH. */
  public static Path program(String name) {
    Optional<Path> found =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getenv().getOrDefault("PATH", ""))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), "The program " + name);
    return found.orElseThrow();
  }

  /** A folder of the public test files. */
  public static Path corpus(String folder) {
    String root = System.getProperty("sluice.corpus", "");
    require(!root.isEmpty() && Files.isDirectory(Path.of(root, folder)), "The corpus " + folder);
    return Path.of(root, folder);
  }
}
