package dev.sluice.store;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.ObjectStore.Entry;
import dev.sluice.store.ObjectStore.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file in a {@link Publication}'s folder that says its files are not data yet. It and they
 * carry the publication's id in their names. These names are stored in users' lakes: keep them.
 */
final class PendingMarker {
  /** The dot sorts before the data, so a paged listing meets the marker first. */
  private static final String MARKER = ".sluice-pending-";

  private static final Pattern FILE = Pattern.compile("part-\\d++-(\\p{XDigit}{32})\\..*");

  private PendingMarker() {}

  static String key(String folder, String id) {
    return Keys.join(folder, MARKER + id);
  }

  static String fileName(String id, int number) {
    return String.format(Locale.ROOT, "part-%05d-%s", number, id);
  }

  /** The publication that a file belongs to, be it committed or a local upload. */
  static Optional<String> idOf(String key) {
    return FILE.matcher(Keys.name(key)).results().map(name -> name.group(1)).findFirst();
  }

  static String text(String id) {
    return "An export is unfinished. Delete the files named part-*-%s.* before this one.\n"
        .formatted(id);
  }

  /** A listing without markers, and without the files that they hide. */
  static Optional<List<Entry>> listPublished(
      ObjectStore store,
      String folder,
      Selector selector,
      Function<Selector, Optional<List<Entry>>> listAll) {
    Map<String, Boolean> pending = new HashMap<>();
    Selector noting =
        new Selector() {
          @Override
          public boolean enters(String subfolder) {
            return selector.enters(subfolder);
          }

          @Override
          public boolean takes(String file) {
            String name = Keys.name(file);
            if (name.startsWith(MARKER)) {
              pending.put(name.substring(MARKER.length()), true);
              return false;
            }
            return selector.takes(file);
          }
        };
    return listAll
        .apply(noting)
        .map(
            files ->
                files.stream()
                    .filter(
                        file -> {
                          Matcher name = FILE.matcher(Keys.name(file.key()));
                          return !name.matches()
                              || !pending.computeIfAbsent(
                                  name.group(1), id -> isMarkedAbove(store, folder, id));
                        })
                    .toList());
  }

  /** A listing may start in one of a publication's partition folders. */
  private static boolean isMarkedAbove(ObjectStore store, String folder, String id) {
    try {
      for (String at = folder; Keys.name(at).contains("="); at = Keys.parent(at)) {
        if (store.find(key(Keys.parent(at), id)).isPresent()) {
          return true;
        }
      }
    } catch (SluiceException e) {
      // The reader's rights may end at the partition.
      if (e.code() != ErrorCode.SOURCE_DENIED) {
        throw e;
      }
    }
    return false;
  }
}
