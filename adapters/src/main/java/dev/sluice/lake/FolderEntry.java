package dev.sluice.lake;

import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A name directly in a folder.
 *
 * @param file null for a subfolder
 */
public record FolderEntry(String name, ObjectStore.@Nullable Entry file) {
  /** Subfolders first, each kind by name. Empty if there is no such folder. */
  public static Optional<List<FolderEntry>> list(ObjectStore store, String folder) {
    List<FolderEntry> entries = new ArrayList<>();
    ObjectStore.Selector topLevel =
        new ObjectStore.Selector() {
          @Override
          public boolean enters(String subfolder) {
            entries.add(new FolderEntry(subfolder, null));
            return false;
          }

          @Override
          public boolean takes(String file) {
            return true;
          }
        };
    return store
        .list(folder, topLevel)
        .map(
            files -> {
              entries.sort(Comparator.comparing(FolderEntry::name));
              files.forEach(file -> entries.add(new FolderEntry(Keys.name(file.key()), file)));
              return entries.stream().distinct().toList();
            });
  }
}
