package dev.sluice.lake;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.Keys;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's rejected rows are written: REJECTED_ROW_LOCATION or ERRORFILE.
 *
 * @param root of its data source
 * @param place the folder in which {@code _rejectedrows} is made
 */
public record RejectFolder(
    StoreLocation root, StoreLocation place, @Nullable StoreCredential credential, Style style) {
  /** Whose layout the files follow. */
  public enum Style {
    SERVERLESS,
    HADOOP,
    COPY
  }

  /** The folder at a path that a user wrote under a root. */
  public static RejectFolder under(
      StoreLocation root, String path, @Nullable StoreCredential credential, Style style) {
    return new RejectFolder(
        root, root.at(Keys.join(root.path(), relativeKey(path))), credential, style);
  }

  /** Fails unless the path names one folder under its root. */
  public static String relativeKey(String path) {
    if (path.contains("://") || path.contains("*")) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The place for rejected rows must be one folder under the data source, with no * and no URL.");
    }
    return Keys.normalize(path);
  }
}
