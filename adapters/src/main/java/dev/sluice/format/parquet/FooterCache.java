package dev.sluice.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.Parallel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Footers by file version, so that a table is planned again without being read again. */
public final class FooterCache {
  private static final long KEPT_COLUMNS = 500_000;

  private record Key(String scope, ObjectStore.Entry file) {}

  private final Cache<Key, Footer> footers =
      CacheBuilder.newBuilder()
          .maximumWeight(KEPT_COLUMNS)
          .weigher((Key key, Footer footer) -> 1 + footer.columns().size())
          .build();

  /** The files' footers, in order. */
  public List<Footer> read(ObjectStore store, List<ObjectStore.Entry> files, ScanContext context) {
    List<Key> keys = files.stream().map(file -> new Key(store.scope(), file)).toList();
    Map<Key, Footer> known = new HashMap<>(footers.getAllPresent(keys));
    List<Key> missing = keys.stream().filter(key -> !known.containsKey(key)).toList();
    List<Footer> read = Parallel.map(missing, context, key -> Footer.read(store, key.file()));
    for (int i = 0; i < missing.size(); i++) {
      known.put(missing.get(i), read.get(i));
      footers.put(missing.get(i), read.get(i));
    }
    return keys.stream().map(key -> requireNonNull(known.get(key))).toList();
  }

  public void clear() {
    footers.invalidateAll();
  }
}
