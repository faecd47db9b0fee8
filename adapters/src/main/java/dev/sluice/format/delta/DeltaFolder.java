package dev.sluice.format.delta;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a Delta table is.
 *
 * @param root of its data source, which no path in the log may leave
 * @param key of the folder that holds the log
 */
public record DeltaFolder(ObjectStore store, StoreLocation root, String key) {
  public static final String LOG = "_delta_log";

  private static final Pattern ABSOLUTE = Pattern.compile("/|[A-Za-z][A-Za-z0-9+.-]*:/");

  /** Whether there is a log. Two look-ups nearly always spare a listing of it. */
  public boolean exists() {
    return commit(0).isPresent()
        || store.find(inLog("_last_checkpoint")).isPresent()
        || !logFiles().isEmpty();
  }

  public String describe() {
    return store.describe(key);
  }

  Optional<ObjectStore.Entry> commit(long version) {
    return store.find(commitKey(version));
  }

  String commitKey(long version) {
    return inLog(String.format(Locale.ROOT, "%020d.json", version));
  }

  List<ObjectStore.Entry> logFiles() {
    ObjectStore.Selector topLevel =
        new ObjectStore.Selector() {
          @Override
          public boolean enters(String folder) {
            return false;
          }

          @Override
          public boolean takes(String file) {
            return !file.startsWith(".");
          }
        };
    return store.list(Keys.join(key, LOG), topLevel).orElse(List.of());
  }

  /** The key of a file that the log names by a relative or absolute URI. */
  String resolve(String uri) {
    if (!ABSOLUTE.matcher(uri).lookingAt()) {
      return under(Keys.unescape(uri));
    }
    StoreLocation named;
    try {
      // Hadoop writes file:/x and s3a://.
      named =
          StoreLocation.parse(
              uri.replaceFirst("^(?:file:)?/+", "file:///").replaceFirst("^s3[an]:", "s3:"));
    } catch (SluiceException e) {
      throw outside();
    }
    if (!root.contains(named)) {
      throw outside();
    }
    return named.path();
  }

  /** The key of a decoded path in the table's folder. */
  String under(String path) {
    try {
      return Keys.join(key, Keys.normalize(path));
    } catch (SluiceException climbs) {
      throw outside();
    }
  }

  private String inLog(String name) {
    return Keys.join(key, LOG + "/" + name);
  }

  /** The path is not quoted, since it could carry a signature. */
  private SluiceException outside() {
    return new SluiceException(
        ErrorCode.SOURCE_DENIED,
        "The log of %s names a file through '..' or outside the data source. For a shallow clone, use a source that holds both tables."
            .formatted(describe()));
  }
}
