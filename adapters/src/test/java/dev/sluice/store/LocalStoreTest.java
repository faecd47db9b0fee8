package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalStoreTest extends ObjectStoreContract {
  private Path lake() {
    return temporary.resolve("lake");
  }

  @Override
  WritableStore store() {
    return new LocalStore(List.of(lake()), List.of(lake().resolve("data")));
  }

  @Override
  String root() {
    return Keys.normalize(lake().toString());
  }

  @Override
  void write(String path, String text) throws IOException {
    Files.createDirectories(lake());
    Files.createDirectories(lake().resolve(path).getParent());
    Files.move(
        Files.writeString(temporary.resolve("new"), text),
        lake().resolve(path),
        StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  void delete(String path) throws IOException {
    Files.delete(lake().resolve(path));
  }

  @Test
  void readsOnlyUnderAllowedFolders() throws IOException {
    write("../lake-next-door/a", "x");
    write("data/catalog", "x");
    for (String outside : List.of("-next-door/a", "-next-door/missing", "/../lake-next-door/a")) {
      assertFails(ErrorCode.SOURCE_DENIED, () -> store().find(root() + outside), "--allow-dir");
    }
    assertFails(ErrorCode.SOURCE_DENIED, () -> find("data/catalog"), "server's own");
    assertFails(ErrorCode.SOURCE_DENIED, () -> list(EVERYTHING), "server's own");
  }

  @Test
  void aSourceInsideAPartitionSeesNoUnfinishedExport() throws IOException {
    String id = "0123456789abcdef".repeat(2);
    write(".sluice-pending-" + id, "x");
    write("y=1/part-00000-" + id + ".csv", "x");
    String partition = root() + "/y=1";
    LocalStore source = new LocalStore(List.of(lake()), List.of()).within(partition);
    assertThat(source.list(partition, EVERYTHING).orElseThrow()).isEmpty();
    delete(".sluice-pending-" + id);
    assertThat(source.list(partition, EVERYTHING).orElseThrow()).hasSize(1);
  }

  @Test
  void writesOnlyWhereItMayRead() throws IOException {
    write("../outside/b", "x");
    write("data/catalog", "x");
    write("a", "x");
    Files.createSymbolicLink(lake().resolve("out"), temporary.resolve("outside"));
    for (String path : List.of("../outside/b", "out/b", "out/new/c", "data/catalog", "data/c")) {
      assertFails(ErrorCode.SOURCE_DENIED, () -> create(path, "y"));
      assertFails(ErrorCode.SOURCE_DENIED, () -> store().delete(root() + "/" + path));
    }
    Files.createSymbolicLink(lake().resolve("dangling"), temporary.resolve("outside/c"));
    assertThat(create("dangling", "y")).isFalse();
    assertThat(temporary.resolve("outside").toFile().list()).containsExactly("b");
    Files.createSymbolicLink(lake().resolve("alias"), lake().resolve("a"));
    store().delete(root() + "/alias");
    assertThat(lake().resolve("a")).hasContent("x");
  }

  @Test
  void followsLinksOnlyWhereTheyStayInside() throws IOException {
    write("a", "x");
    write("../outside/b", "x");
    Files.createSymbolicLink(lake().resolve("alias"), lake().resolve("a"));
    assertThat(list(EVERYTHING)).containsExactly("a", "alias");
    for (String target : List.of("outside", "outside/b")) {
      Files.createSymbolicLink(lake().resolve("link"), temporary.resolve(target));
      assertFails(ErrorCode.SOURCE_DENIED, () -> list(EVERYTHING), "/link");
      assertFails(ErrorCode.SOURCE_DENIED, () -> find("link/missing"));
      assertThat(list(skipping("link"))).hasSize(2);
      delete("link");
    }
    delete("a");
    assertFails(ErrorCode.SOURCE_NOT_FOUND, () -> list(EVERYTHING), "/alias");
    delete("alias");
    Files.createSymbolicLink(lake().resolve("loop"), lake());
    assertFails(ErrorCode.BAD_FILE, () -> list(EVERYTHING), "/loop");
  }
}
