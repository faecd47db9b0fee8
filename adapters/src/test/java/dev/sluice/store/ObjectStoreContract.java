package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. Each test has a folder of its own. */
abstract class ObjectStoreContract {
  static final ObjectStore.Selector EVERYTHING = skipping("\0");

  abstract ObjectStore store();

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
  void readsRangesOfOddlyNamedFiles() throws IOException {
    String name = "k=a%20b/c d+#?&.csv";
    write(name, "0123456789");
    assertThat(list(EVERYTHING)).containsExactly(name);
    assertThat(read(find(name), 3, 4)).isEqualTo("3456");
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
