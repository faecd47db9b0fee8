package dev.sluice.format.parquet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.Parallel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Footers and bloom filters by file version, so that a table is planned again without being read
 * again. Thread-safe.
 */
public final class ParquetCache {
  private static final long FOOTER_BYTES = 128L << 20;
  private static final long FILTER_BYTES = 64L << 20;
  private static final int ENTRY_BYTES = 500;

  private record Key(String scope, ObjectStore.Entry file, long offset) {}

  private final FileCache files;
  private final Interner<ParquetSchema> schemas = Interners.newWeakInterner();
  private final Cache<Key, Footer> footers =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(FOOTER_BYTES)
          .weigher((Key key, Footer footer) -> ENTRY_BYTES + footer.storedBytes())
          .build();
  private final Cache<Key, byte[]> filters =
      CacheBuilder.newBuilder()
          .maximumWeight(FILTER_BYTES)
          .weigher((Key key, byte[] bits) -> ENTRY_BYTES + bits.length)
          .build();

  public ParquetCache(FileCache files) {
    this.files = files;
  }

  /** The files with their footers, in order. */
  public List<ParquetFile> open(
      ObjectStore store, List<ObjectStore.Entry> entries, ScanContext context) {
    List<Key> keys = entries.stream().map(file -> new Key(store.scope(), file, 0)).toList();
    Map<Key, Footer> known = footers.getAllPresent(keys);
    List<Key> missing = keys.stream().filter(key -> !known.containsKey(key)).toList();
    Iterator<Footer> read =
        Parallel.map(missing, context, key -> read(store, key, context)).iterator();
    List<ParquetFile> opened = new ArrayList<>();
    for (Key key : keys) {
      Footer footer = known.get(key);
      opened.add(new ParquetFile(store, key.file(), footer == null ? read.next() : footer));
    }
    return opened;
  }

  private Footer read(ObjectStore store, Key key, ScanContext context) {
    ObjectStore.Entry file = key.file();
    String name = store.describe(file.key());
    Footer footer;
    if (store instanceof LocalStore || file.size() > ParquetFile.SMALL) {
      Footer.Ranges ranges = (offset, length) -> bytes(store, file, offset, length);
      footer = Footer.read(name, file.size(), ranges, schemas::intern);
    } else {
      try (FileCache.Lease whole = files.lease(store, file, context)) {
        footer = Footer.read(name, file.size(), whole::read, schemas::intern);
      }
    }
    footers.put(key, footer);
    return footer;
  }

  /** The bits of the bloom filter at an offset, read by the first call. */
  byte[] filter(ParquetFile file, long offset, Supplier<byte[]> read) {
    Key key = new Key(file.store().scope(), file.entry(), offset);
    byte[] bits = filters.getIfPresent(key);
    if (bits == null) {
      bits = read.get();
      filters.put(key, bits);
    }
    return bits;
  }

  static byte[] bytes(ObjectStore store, ObjectStore.Entry file, long offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    store.read(file, offset, bytes);
    return bytes.array();
  }

  public void clear() {
    footers.invalidateAll();
    filters.invalidateAll();
  }
}
