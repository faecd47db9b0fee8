package dev.sluice.store;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills a folder that holds no data with files that appear all together, or not at all.
 *
 * <p>No store can commit two files at once. So files are staged, which no reader sees, and then
 * committed under a {@link PendingMarker}, which hides them from our listings until it is deleted.
 * Not thread-safe.
 */
public final class Publication implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Publication.class);

  private final WritableStore store;
  private final String folder;
  private final String id = UUID.randomUUID().toString().replace("-", "");
  private final WritableStore.Staged spareMarker;
  private final Map<String, WritableStore.Staged> files = new LinkedHashMap<>();
  private final List<String> committed = new ArrayList<>();

  /** The files of other publications that the latest listing passed, by their id. */
  private final Multimap<String, String> strays = ArrayListMultimap.create();

  private boolean published;
  private boolean withdrawn;

  /** A commit that failed may yet arrive, and then needs the marker. */
  private boolean commitInDoubt;

  /**
   * Fails unless the folder is free of data and can be written.
   *
   * @param scratch a local folder for a small temporary file
   */
  public Publication(WritableStore store, String folder, Path scratch) {
    this.store = store;
    this.folder = folder;
    requireNoOtherData();
    try {
      Path text = Files.writeString(scratch.resolve(id), PendingMarker.text(id));
      try {
        store.create(markerKey(), text);
        // Staged now, since a cancelled statement can commit a file but not upload one.
        spareMarker = store.stage(markerKey(), text);
      } finally {
        Files.delete(text);
      }
    } catch (IOException e) {
      throw StoreErrors.scratchFailure(e);
    }
  }

  private String markerKey() {
    return PendingMarker.key(folder, id);
  }

  /**
   * Uploads a file, which the caller may then delete, and returns the key that it will have.
   *
   * @param partition {@code key=value} folders joined by slashes, or empty
   * @param extension with its dot
   */
  public String add(String partition, String extension, Path content) {
    String key =
        Keys.join(
            Keys.join(folder, Keys.normalize(partition)),
            PendingMarker.fileName(id, files.size()) + extension);
    files.put(key, store.stage(key, content));
    return key;
  }

  /** Shows all the files. Of two publications that race for a folder, at most one succeeds. */
  public void publish() {
    requireNoOtherData();
    files.forEach(
        (key, file) -> {
          committed.add(key);
          commitInDoubt = true;
          boolean created = file.commit();
          commitInDoubt = false;
          if (!created) {
            committed.remove(key);
            throw occupied(key);
          }
        });
    store.delete(markerKey());
    requireNoOtherData();
    published = true;
  }

  /**
   * Takes the files back, published or not, until {@link #close}. What cannot be deleted stays
   * hidden.
   */
  public void withdraw() {
    if (withdrawn) {
      return;
    }
    withdrawn = true;
    try {
      if (!committed.isEmpty()) {
        spareMarker.commit();
      }
      files.values().forEach(WritableStore.Staged::discard);
      committed.forEach(store::delete);
      if (!commitInDoubt) {
        store.delete(markerKey());
      }
    } catch (SluiceException e) {
      LOG.warn("Could not clean up an export to {}: {}", store.describe(folder), e.getMessage());
    }
  }

  /** Withdraws the files unless they were published. */
  @Override
  public void close() {
    if (!published) {
      withdraw();
    }
    spareMarker.discard();
    if (!withdrawn) {
      deleteUnfinished();
    }
  }

  /**
   * Other publications to this folder were killed, or have now lost. Other engines would take their
   * files for more rows. Their markers stay, since a loser may still be committing.
   */
  private void deleteUnfinished() {
    try {
      for (String other : strays.keySet()) {
        if (store.find(PendingMarker.key(folder, other)).isPresent()) {
          strays.get(other).forEach(store::delete);
        }
      }
    } catch (SluiceException e) {
      LOG.warn(
          "Could not delete an unfinished export in {}: {}",
          store.describe(folder),
          e.getMessage());
    }
  }

  private void requireNoOtherData() {
    strays.clear();
    ObjectStore.Selector others =
        new ObjectStore.Selector() {
          @Override
          public boolean enters(String subfolder) {
            return !isHidden(subfolder) || Keys.name(subfolder).contains("=");
          }

          @Override
          public boolean takes(String file) {
            PendingMarker.idOf(file)
                .filter(other -> !other.equals(id))
                .ifPresent(other -> strays.put(other, Keys.join(folder, file)));
            return !isHidden(file) && !files.containsKey(Keys.join(folder, file));
          }
        };
    store
        .find(folder)
        .filter(file -> file.size() > 0)
        .or(
            () ->
                store.list(folder, others).orElse(List.of()).stream()
                    .filter(file -> file.size() > 0)
                    .findFirst())
        .ifPresent(
            file -> {
              throw occupied(file.key());
            });
  }

  private static boolean isHidden(String path) {
    return Keys.name(path).startsWith("_") || Keys.name(path).startsWith(".");
  }

  private SluiceException occupied(String key) {
    return new SluiceException(
        ErrorCode.OBJECT_EXISTS,
        "%s already holds data, such as %s, and an export never overwrites. Choose a new or empty folder."
            .formatted(store.describe(folder), store.describe(key)));
  }
}
