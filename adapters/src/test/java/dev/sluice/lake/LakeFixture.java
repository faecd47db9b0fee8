package dev.sluice.lake;

import dev.sluice.format.text.RejectPolicy;
import dev.sluice.store.StoreLocation;
import dev.sluice.testing.RecordingContext;
import dev.sluice.testing.Tables;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A lake over a temporary folder. */
abstract class LakeFixture {
  @TempDir Path temporary;

  final RecordingContext context = new RecordingContext();

  Lake lake(Map<String, URI> endpoints) {
    return new Lake(
        new LakeSettings(
            List.of(temporary),
            endpoints,
            temporary.resolve("data"),
            temporary.resolve("cache"),
            temporary.resolve("spill"),
            1 << 20));
  }

  Lake lake() {
    return lake(Map.of());
  }

  Path write(String path, byte[] content) throws IOException {
    Path file = temporary.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  FileTable table(String location, boolean hadoop, FileEncoding format, String columns) {
    return new FileTable(
        "t",
        StoreLocation.parse(temporary.toUri().toString()),
        null,
        location,
        hadoop,
        format,
        Tables.columns(columns),
        RejectPolicy.NONE);
  }
}
