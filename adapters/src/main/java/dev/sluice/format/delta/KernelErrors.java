package dev.sluice.format.delta;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import java.io.IOException;
import java.util.Collection;
import java.util.Objects;
import java.util.TreeSet;

/** Puts Kernel's failures in our terms. */
final class KernelErrors {
  private static final int LONGEST_DETAIL = 400;

  interface Task<T> {
    T run() throws IOException;
  }

  private KernelErrors() {}

  /** Kernel meets a damaged log with any kind of exception, so all are taken for one. */
  static <T> T translating(DeltaFolder folder, Task<T> task) {
    try {
      return task.run();
    } catch (UnsupportedTableFeatureException e) {
      throw unsupported(folder, e.getUnsupportedFeatures());
    } catch (UnsupportedProtocolVersionException e) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "The Delta table %s needs reader version %s, which is not supported."
              .formatted(folder.describe(), e.getMinReaderVersion()));
    } catch (TableNotFoundException e) {
      throw new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND,
          "%s is not a Delta table: it has no commit in a %s folder. Name the folder that holds the log."
              .formatted(folder.describe(), DeltaFolder.LOG));
    } catch (IOException | RuntimeException e) {
      for (Throwable cause : Throwables.getCausalChain(e)) {
        if (cause instanceof SluiceException own) {
          throw own;
        }
      }
      throw unreadable(folder, e);
    }
  }

  static SluiceException unsupported(DeltaFolder folder, Collection<String> features) {
    return new SluiceException(
        ErrorCode.NOT_SUPPORTED,
        "The Delta table %s needs the reader feature %s, which is not supported."
            .formatted(folder.describe(), String.join(", ", new TreeSet<>(features))));
  }

  private static SluiceException unreadable(DeltaFolder folder, Exception failure) {
    // Kernel's own exceptions are written for users; what it wraps tells more than the wrapper.
    Throwable told =
        failure instanceof KernelException ? failure : Throwables.getRootCause(failure);
    String detail =
        Objects.requireNonNullElse(told.getMessage(), "Its log is damaged.")
            .replace(StoreFileIo.TABLE + ": ", "")
            .replace(StoreFileIo.TABLE, folder.describe());
    return new SluiceException(
        ErrorCode.BAD_FILE,
        "The Delta table %s cannot be read. %s"
            .formatted(folder.describe(), Ascii.truncate(detail, LONGEST_DETAIL, "...")),
        failure);
  }
}
