package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One storage account, through the Blob API. A version is an ETag. */
final class AzureStore implements ObjectStore {
  private static final int NOT_FOUND = 404;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final int RESUMPTIONS = 2;

  /** Past this many subfolders, one flat listing costs less than a request for each. */
  private static final int FEW_FOLDERS = 3;

  private final String host;
  private final @Nullable StoreCredential credential;
  private final Function<String, BlobContainerClient> containers;
  private final int pageSize;
  private final LongConsumer fetched;
  private final String scope;

  AzureStore(
      String host,
      @Nullable StoreCredential credential,
      Function<String, BlobContainerClient> containers,
      int pageSize,
      LongConsumer fetched) {
    this.host = host;
    this.credential = credential;
    this.containers = containers;
    this.pageSize = pageSize;
    this.fetched = fetched;
    String secret =
        credential instanceof StoreCredential.AccountKey key
            ? key.key()
            : credential instanceof StoreCredential.Signature signature ? signature.token() : "";
    this.scope = host + "/" + Hashing.sha256().hashString(secret, UTF_8);
  }

  @Override
  public Optional<Entry> find(String key) {
    return properties(key)
        .filter(blob -> !isMarker(key, blob.getMetadata()))
        .map(blob -> new Entry(key, blob.getBlobSize(), unquoted(blob.getETag())));
  }

  private Optional<BlobProperties> properties(String key) {
    if (blobName(key).isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(container(key).getBlobClient(blobName(key)).getProperties());
    } catch (RuntimeException e) {
      if (status(e) == NOT_FOUND) {
        return Optional.empty();
      }
      throw failure(key, e);
    }
  }

  @Override
  public Optional<List<Entry>> list(String folder, Selector selector) {
    List<Entry> files = new ArrayList<>();
    try {
      if (!collect(folder, "", selector, files)
          && !blobName(folder).isEmpty()
          && properties(folder).filter(blob -> isMarker(folder, blob.getMetadata())).isEmpty()) {
        return Optional.empty();
      }
    } catch (RuntimeException e) {
      throw failure(folder, e);
    }
    files.sort(Comparator.comparing(Entry::key));
    return Optional.of(files);
  }

  /**
   * Adds the selected files in and under one folder, and tells whether it holds anything.
   *
   * @param relative the folder under the root: empty, or ending in a slash
   */
  private boolean collect(String root, String relative, Selector selector, List<Entry> files) {
    String prefix = prefix(root);
    List<String> subfolders = new ArrayList<>();
    boolean exists = false;
    for (BlobItem item :
        container(root).listBlobsByHierarchy("/", options(prefix + relative), null)) {
      exists = true;
      String path = item.getName().substring(prefix.length());
      if (!item.isPrefix()) {
        take(root, path, item, selector, files);
      } else if (selector.enters(path.substring(0, path.length() - 1))) {
        subfolders.add(path);
      }
    }
    if (subfolders.size() <= FEW_FOLDERS) {
      subfolders.forEach(subfolder -> collect(root, subfolder, selector, files));
      return exists;
    }
    for (BlobItem item : container(root).listBlobs(options(prefix + relative), null)) {
      String path = item.getName().substring(prefix.length());
      if (isInEnteredSubfolder(path, relative.length(), selector)) {
        take(root, path, item, selector, files);
      }
    }
    return true;
  }

  private static boolean isInEnteredSubfolder(String path, int from, Selector selector) {
    int slash = path.indexOf('/', from);
    boolean entered = slash >= 0;
    for (; entered && slash >= 0; slash = path.indexOf('/', slash + 1)) {
      entered = selector.enters(path.substring(0, slash));
    }
    return entered;
  }

  private static void take(
      String root, String path, BlobItem item, Selector selector, List<Entry> files) {
    if (!isMarker(item.getName(), item.getMetadata()) && selector.takes(path)) {
      files.add(
          new Entry(
              Keys.join(root, path),
              item.getProperties().getContentLength(),
              unquoted(item.getProperties().getETag())));
    }
  }

  private ListBlobsOptions options(String prefix) {
    return new ListBlobsOptions()
        .setPrefix(prefix.isEmpty() ? null : prefix)
        .setMaxResultsPerPage(pageSize)
        .setDetails(new BlobListDetails().setRetrieveMetadata(true));
  }

  /** A blob that stands for a folder, as ADLS Gen2, Hadoop and storage browsers write them. */
  private static boolean isMarker(String name, @Nullable Map<String, String> metadata) {
    return name.endsWith("/")
        || (metadata != null
            && metadata.entrySet().stream()
                .anyMatch(
                    entry ->
                        Ascii.equalsIgnoreCase(entry.getKey(), "hdi_isfolder")
                            && Boolean.parseBoolean(entry.getValue())));
  }

  @Override
  public void read(Entry entry, long offset, ByteBuffer target) {
    int length = target.remaining();
    if (length == 0) {
      return;
    }
    try {
      container(entry.key())
          .getBlobClient(blobName(entry.key()))
          .downloadStreamWithResponse(
              into(target),
              new BlobRange(offset, (long) length),
              new DownloadRetryOptions().setMaxRetryRequests(RESUMPTIONS),
              new BlobRequestConditions().setIfMatch('"' + entry.version() + '"'),
              false,
              null,
              Context.NONE);
    } catch (RuntimeException e) {
      throw Set.of(NOT_FOUND, PRECONDITION_FAILED, RANGE_NOT_SATISFIABLE).contains(status(e))
          ? StoreErrors.changed(describe(entry.key()))
          : failure(entry.key(), e);
    }
    if (target.hasRemaining()) {
      throw unavailable(entry.key(), "the download was cut short");
    }
    fetched.accept(length);
  }

  private static OutputStream into(ByteBuffer target) {
    return new OutputStream() {
      @Override
      public void write(int value) {
        target.put((byte) value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        target.put(bytes, offset, length);
      }
    };
  }

  @Override
  public void checkAccess(String key) {
    // A credential may be good for one blob, and not for listing.
    if (find(key).isPresent()) {
      return;
    }
    try {
      container(key)
          .listBlobsByHierarchy("/", options(prefix(key)).setMaxResultsPerPage(1), null)
          .iterableByPage()
          .iterator()
          .next();
    } catch (RuntimeException e) {
      throw failure(key, e);
    }
  }

  @Override
  public String describe(String key) {
    return "https://" + host + "/" + key;
  }

  @Override
  public String scope() {
    return scope;
  }

  private BlobContainerClient container(String key) {
    String name = key.substring(0, (key + "/").indexOf('/'));
    if (!LocationParser.CONTAINER.matcher(name).matches()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "%s does not begin with a container, whose name is lower-case letters, digits and hyphens."
              .formatted(describe(key)));
    }
    return containers.apply(name);
  }

  private static String blobName(String key) {
    return key.contains("/") ? key.substring(key.indexOf('/') + 1) : "";
  }

  private static String prefix(String folder) {
    return blobName(folder).isEmpty() ? "" : blobName(folder) + "/";
  }

  /** Listings and headers differ in whether they quote an ETag. */
  private static String unquoted(String etag) {
    return CharMatcher.is('"').trimFrom(etag);
  }

  private static int status(RuntimeException failure) {
    return failure instanceof BlobStorageException reply ? reply.getStatusCode() : 0;
  }

  /** The library's messages may quote a signed URL, so neither they nor the cause are passed on. */
  private SluiceException failure(String key, RuntimeException failure) {
    if (failure instanceof SluiceException ours) {
      return ours;
    }
    if (!(failure instanceof BlobStorageException reply)) {
      return unavailable(key, Throwables.getRootCause(failure).getClass().getSimpleName());
    }
    int status = reply.getStatusCode();
    String answer =
        "HTTP " + status + (reply.getErrorCode() == null ? "" : " " + reply.getErrorCode());
    if (BlobErrorCode.CONTAINER_NOT_FOUND.equals(reply.getErrorCode())) {
      return new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND,
          "The container of %s does not exist. Check the data source's LOCATION."
              .formatted(describe(key)));
    }
    // To a stranger, Azure says that a private container is missing (404) or not public (409).
    if (status == 401
        || status == 403
        || (credential == null && (status == NOT_FOUND || status == 409))) {
      String advice =
          credential == null
              ? "Give the data source a CREDENTIAL."
              : "Check that the %s is right, has not expired, and allows reading and listing."
                  .formatted(credential);
      return new SluiceException(
          ErrorCode.SOURCE_DENIED,
          "Access to %s was refused (%s). %s".formatted(describe(key), answer, advice));
    }
    return unavailable(key, answer);
  }

  private SluiceException unavailable(String key, String reason) {
    return new SluiceException(
        ErrorCode.SOURCE_UNAVAILABLE,
        "Cannot read %s (%s). Check the account name, the network and any --endpoint, then try again."
            .formatted(describe(key), reason));
  }
}
