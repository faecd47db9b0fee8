package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.RecordingContext;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What a listing costs, on a store that counts its requests. */
class ListingTest {
  private static final Retries RETRIES = new Retries(StoreLimits.DEFAULT);

  private final NavigableSet<String> names = new TreeSet<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final Set<String> sent = ConcurrentHashMap.newKeySet();

  private void fill(IntFunction<String> folder) {
    IntStream.range(0, 20_000).forEach(i -> names.add(folder.apply(i / 20) + "/f" + i));
  }

  private static String day(int number) {
    return String.format(Locale.ROOT, "day=%03d", number);
  }

  private List<String> list(int pageSize, Predicate<String> enters) {
    requests.set(0);
    sent.clear();
    Set<String> entered = new TreeSet<>(Set.of(""));
    ObjectStore.Selector selector =
        new ObjectStore.Selector() {
          @Override
          public boolean enters(String folder) {
            return takes(folder) && enters.test(folder) && entered.add(folder);
          }

          @Override
          public boolean takes(String file) {
            assertThat(entered.contains(Keys.parent(file))).as(file).isTrue();
            return true;
          }
        };
    return new Listing(
            new Requests(new Names(), null, RETRIES, new RecordingContext()),
            pageSize,
            BlobService.Address.of("c"),
            selector)
        .run().orElseThrow().stream().map(file -> file.key().substring(2)).toList();
  }

  @Test
  void manyFoldersTakeFewRequestsEvenBesideAHiddenOne() {
    fill(ListingTest::day);
    names.add("_temporary/0/f");
    assertThat(list(5000, folder -> !folder.startsWith("_"))).hasSize(20_000);
    assertThat(requests).hasValue(7);
    assertThat(sent.contains("_temporary/0/f")).isFalse();
  }

  @Test
  void prunedFoldersAreNotListed() {
    fill(ListingTest::day);
    assertThat(list(5000, day(500)::equals)).hasSize(20);
    assertThat(requests).hasValue(2);
    assertThat(list(5000, folder -> folder.compareTo(day(295)) >= 0)).hasSize(705 * 20);
    assertThat(sent.size()).isEqualTo(705 * 20);
    assertThat(requests).hasValueLessThan(20);
  }

  @Test
  void pruningUnderManyFoldersIsNoticed() {
    fill(number -> "region=" + number % 10 + "/" + day(number / 10));
    assertThat(list(5000, folder -> !folder.contains("/") || folder.endsWith(day(50))))
        .hasSize(200);
    assertThat(sent.size()).isEqualTo(200);
    assertThat(requests).hasValue(21);
  }

  @Test
  void anyTreeGivesWhatAPlainWalkWould() {
    List<String> words = List.of("a", "ab", "a-", "a0", "b", "ba", "😀", "😁", "_", "c");
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      names.clear();
      for (int i = 0; i < 120; i++) {
        names.add(
            String.join(
                "/",
                random.ints(1 + random.nextInt(4), 0, words.size()).mapToObj(words::get).toList()));
      }
      int odds = 2 + random.nextInt(20);
      Predicate<String> enters = folder -> folder.hashCode() % odds != 0;
      assertThat(list(5 + random.nextInt(30), enters))
          .as("seed %s", seed)
          .isEqualTo(names.stream().filter(name -> isReached(name, enters)).toList());
    }
  }

  private static boolean isReached(String path, Predicate<String> enters) {
    String parent = Keys.parent(path);
    return parent.isEmpty() || (enters.test(parent) && isReached(parent, enters));
  }

  private final class Names implements BlobService {
    @Override
    public Page list(Address prefix, boolean recursive, int most, @Nullable String from) {
      requests.incrementAndGet();
      List<Blob> blobs = new ArrayList<>();
      List<String> folders = new ArrayList<>();
      String name = names.ceiling(from == null ? prefix.name() : from);
      while (name != null && name.startsWith(prefix.name())) {
        if (blobs.size() + folders.size() == most) {
          return new Page(blobs, folders, name);
        }
        int slash = recursive ? -1 : name.indexOf('/', prefix.name().length());
        if (slash < 0) {
          sent.add(name);
          blobs.add(new Blob(name, 1, "v", Instant.EPOCH, false, null));
          name = names.higher(name);
        } else {
          folders.add(name.substring(0, slash + 1));
          name = names.higher(name.substring(0, slash + 1) + Character.MAX_VALUE);
        }
      }
      return new Page(blobs, folders, null);
    }

    @Override
    public String url() {
      return "test:/";
    }

    @Override
    public String containerWord() {
      return "container";
    }

    @Override
    public Blob head(Address blob) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void read(Address blob, String etag, long offset, ByteBuffer target) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Upload upload(Address blob, String tag) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void delete(Address blob) {
      throw new UnsupportedOperationException();
    }
  }
}
