package dev.sluice.lake;

import com.google.common.base.Joiner;
import com.google.common.hash.Hashing;
import dev.sluice.store.ObjectStore;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One Parquet file of a table. The suppliers are called from any thread, and only if the file is
 * read.
 *
 * @param entry the file's key, size and version in the table's store
 * @param constants the columns, by index, that have one value in the whole file, such as partition
 *     columns: of the declared type, and empty for NULL. They win over the file's own values,
 *     except for {@link HeldKeys}.
 * @param deleted the positions in the file, from 0 and ascending, of rows that are not the table's
 * @param version see {@link PinnedTable#fileVersions}
 */
record DataFile(
    Supplier<ObjectStore.Entry> entry,
    Map<Integer, Optional<Object>> constants,
    @Nullable Supplier<long[]> deleted,
    Supplier<String> version) {
  static String digest(Object... parts) {
    return Hashing.sha256()
        .hashUnencodedChars(Joiner.on('\0').join(parts))
        .toString()
        .substring(0, 32);
  }
}
