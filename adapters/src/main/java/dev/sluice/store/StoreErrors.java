package dev.sluice.store;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Objects;

/** Failures that read the same whichever store they come from. */
final class StoreErrors {
  private StoreErrors() {}

  static SluiceException changed(String file) {
    return new SluiceException(
        ErrorCode.SOURCE_CHANGED,
        "%s changed while the query was reading it. Run the query again.".formatted(file));
  }

  static SluiceException cacheFailure(IOException cause) {
    return new SluiceException(
        ErrorCode.OUT_OF_RESOURCES,
        "Cannot keep a downloaded file (%s). Check the space and permissions of the server's cache and spill folders."
            .formatted(reason(cause)),
        cause);
  }

  static SluiceException scratchFailure(IOException cause) {
    return new SluiceException(
        ErrorCode.OUT_OF_RESOURCES,
        "Cannot prepare a file for writing (%s). Check the space and permissions of the server's spill folder."
            .formatted(reason(cause)),
        cause);
  }

  /** What went wrong, without the server's paths. */
  static String reason(IOException failure) {
    String reason =
        failure instanceof FileSystemException onPath ? onPath.getReason() : failure.getMessage();
    return Objects.requireNonNullElse(reason, failure.getClass().getSimpleName());
  }
}
