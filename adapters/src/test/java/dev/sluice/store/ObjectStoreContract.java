package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. Each test has a folder of its own. */
abstract class ObjectStoreContract {
  static final ObjectStore.Selector EVERYTHING = skipping("\0");

  @TempDir Path temporary;

  abstract WritableStore store();

  abstract String root();

  abstract void write(String path, String text) throws IOException;

  abstract void delete(String path) throws IOException;

  static ObjectStore.Selector skipping(String suffix) {
    return new ObjectStore.Selector() {
      @Override
      public boolean enters(String folder) {
        return !folder.endsWith(suffix);
      }

      @Override
      public boolean takes(String file) {
        return !file.endsWith(suffix);
      }
    };
  }

  List<String> list(ObjectStore.Selector selector) {
    return store().list(root(), selector).orElseThrow().stream()
        .map(file -> file.key().substring(root().length() + 1))
        .toList();
  }

  ObjectStore.Entry find(String path) {
    return store().find(root() + "/" + path).orElseThrow();
  }

  Path local(String text) throws IOException {
    return Files.writeString(Files.createTempFile(temporary, "content", ""), text);
  }

  boolean create(String path, String text) throws IOException {
    return store().create(root() + "/" + path, local(text));
  }

  String read(ObjectStore.Entry entry, int offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    store().read(entry, offset, bytes);
    return new String(bytes.array(), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 6})
  void listsWhatIsSelectedInKeyOrder(int folders) throws IOException {
    List<String> expected = new ArrayList<>(List.of("a"));
    IntStream.range(0, folders).forEach(i -> expected.add("f" + i + "/deep/x"));
    for (String path :
        Stream.concat(Stream.of("skip/x", "f0/skip/x", "f0/to-skip"), expected.stream()).toList()) {
      write(path, "x");
    }
    assertThat(list(skipping("skip"))).isEqualTo(expected);
  }

  @Test
  void tellsFilesFoldersAndNothingApart() throws IOException {
    write("sales/a", "x");
    assertThat(store().find(root() + "/sales")).isEmpty();
    assertThat(store().find(root() + "/sales/a/b")).isEmpty();
    assertThat(store().list(root() + "/sale", EVERYTHING)).isEmpty();
    assertThat(store().list(root() + "/sales/a", EVERYTHING)).isEmpty();
    assertThat(store().list(root() + "/sales", EVERYTHING)).contains(List.of(find("sales/a")));
    store().checkAccess(root() + "/missing");
  }

  @Test
  void readsWritesAndDeletesOddlyNamedFiles() throws IOException {
    for (String name : List.of("k=a%20b/c d+#?&.csv", "100% + 1/İß 日本😀'<;,*.csv")) {
      write(name, "0123456789");
      assertThat(create(name + "2", "new")).isTrue();
      assertThat(list(EVERYTHING)).containsExactly(name, name + "2");
      assertThat(read(find(name), 3, 4)).isEqualTo("3456");
      assertThat(read(find(name + "2"), 0, 3)).isEqualTo("new");
      store().delete(root() + "/" + name);
      delete(name + "2");
    }
  }

  @Test
  void createsAFileWholeAndOnlyIfItIsAbsent() throws IOException {
    // More than one block, on the stores that have them.
    String text = "0123456789".repeat(600_000);
    assertThat(create("empty", "")).isTrue();
    WritableStore.Staged first = store().stage(root() + "/f/a", local(text));
    WritableStore.Staged second = store().stage(root() + "/f/a", local("second"));
    assertThat(store().find(root() + "/f/a")).isEmpty();
    assertThat(first.commit()).isTrue();
    first.discard();
    second.discard();
    ObjectStore.Entry created = find("f/a");
    assertThat(create("f/a", "third")).isFalse();
    assertThat(find("f/a")).isEqualTo(created);
    assertThat(read(created, 0, text.length()).equals(text)).isTrue();
    assertThat(find("empty").size()).isZero();
    store().delete(root() + "/missing");
    assertThat(list(EVERYTHING)).containsExactly("empty", "f/a");
  }

  @Test
  void aPublicationShowsAllItsFilesOrNone() throws IOException {
    write("_SUCCESS", "x");
    try (Publication abandoned = new Publication(store(), root(), temporary)) {
      abandoned.add("", ".csv", local("x"));
    }
    try (Publication export = new Publication(store(), root(), temporary);
        Publication rival = new Publication(store(), root(), temporary)) {
      String one = export.add("y=1", ".csv", local("1"));
      String two = export.add("y=2", ".csv", local("2"));
      rival.add("", ".csv", local("3"));
      assertThat(dataUnder(root())).isEmpty();
      export.publish();
      assertFails(ErrorCode.OBJECT_EXISTS, rival::publish, "never overwrites", one);
      assertThat(dataUnder(root())).containsExactly(one, two);
      export.withdraw();
    }
    assertThat(list(EVERYTHING)).containsExactly("_SUCCESS");
    write("deep/a", "x");
    assertFails(ErrorCode.OBJECT_EXISTS, () -> new Publication(store(), root(), temporary));
  }

  @Test
  void whatAKilledPublicationLeftIsNotData() throws IOException {
    String id = "0123456789abcdef".repeat(2);
    String file = "y=1/m=2/part-00000-" + id + ".csv";
    write(".sluice-pending-" + id, "x");
    write(file, "x");
    assertThat(dataUnder(root())).isEmpty();
    assertThat(dataUnder(root() + "/y=1/m=2")).isEmpty();
    try (Publication again = new Publication(store(), root(), temporary)) {
      String key = again.add("y=1/m=2", ".csv", local("1"));
      again.publish();
      assertThat(dataUnder(root() + "/y=1")).containsExactly(key);
    }
    delete(".sluice-pending-" + id);
    assertThat(list(EVERYTHING)).hasSize(1).doesNotContain(file);
  }

  private List<String> dataUnder(String folder) {
    return store().list(folder, EVERYTHING).orElseThrow().stream()
        .map(ObjectStore.Entry::key)
        .filter(key -> key.endsWith(".csv"))
        .toList();
  }

  @Test
  void neverReadsAnotherVersion() throws IOException {
    write("a", "old");
    ObjectStore.Entry old = find("a");
    write("a", "new");
    assertFails(ErrorCode.SOURCE_CHANGED, () -> read(old, 0, 3), "/a changed");
    ObjectStore.Entry current = find("a");
    assertThat(read(current, 0, 3)).isEqualTo("new");
    delete("a");
    assertFails(ErrorCode.SOURCE_CHANGED, () -> read(current, 0, 3));
  }
}
