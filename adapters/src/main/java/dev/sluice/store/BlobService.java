package dev.sluice.store;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests that Azure and S3 have in common. Each call tries once, and fails with a {@link
 * StoreFault}. {@link RemoteStore} builds the store's contract from them.
 */
interface BlobService {
  /** The metadata in which a blob names the upload that made it. */
  String UPLOAD_TAG = "sluiceupload";

  /** Where a blob is. The container is S3's bucket; an empty name means the container itself. */
  record Address(String container, String name) {
    static Address of(String key) {
      int slash = key.indexOf('/');
      return slash < 0
          ? new Address(key, "")
          : new Address(key.substring(0, slash), key.substring(slash + 1));
    }
  }

  /** A blob. Its ETag may be in quotes, and a listing need not tell its upload tag. */
  record Blob(
      String name,
      long size,
      String etag,
      Instant modified,
      boolean flaggedFolder,
      @Nullable String tag) {
    /** Whether it stands for a folder, as ADLS Gen2, Hadoop and storage browsers write them. */
    boolean isFolder() {
      return flaggedFolder || name.endsWith("/") || name.endsWith("_$folder$");
    }
  }

  /** Part of a listing. It may be empty and still have a next one. Folders end in a slash. */
  record Page(List<Blob> blobs, List<String> folders, @Nullable String next) {}

  /** A blob on its way in, which nobody sees until it is committed. */
  interface Upload {
    /** Sends a block, counted from 0, and returns its receipt. */
    String send(int number, byte[] block);

    /** Fails with 409 or 412 if the blob exists. */
    void commit(List<String> receipts);

    void abort();
  }

  /** The URL that a key follows in messages, ending in a slash. */
  String url();

  /** What this store calls a container. */
  String containerWord();

  Blob head(Address blob);

  /** The names that begin with the prefix's: all of them, or those up to the next slash. */
  Page list(Address prefix, boolean recursive, int most, @Nullable String from);

  /** Reads from the offset, if the ETag matches. What arrived before a failure is in the buffer. */
  void read(Address blob, String etag, long offset, ByteBuffer target);

  Upload upload(Address blob, String tag);

  void delete(Address blob);
}
