package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.sluice.error.SluiceException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One storage account, through the Blob API. */
final class AzureBlobs implements BlobService {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  /** The wait for an answer includes the time that a block takes to send. */
  private static final Context SLOW_UPLINK =
      new Context("azure-response-timeout", Duration.ofMinutes(5));

  private final String host;
  private final Function<String, BlobContainerClient> containers;

  AzureBlobs(String host, Function<String, BlobContainerClient> containers) {
    this.host = host;
    this.containers = containers;
  }

  @Override
  public String url() {
    return "https://" + host + "/";
  }

  @Override
  public String containerWord() {
    return "container";
  }

  @Override
  public Blob head(Address blob) {
    BlobProperties found = call(() -> client(blob).getProperties());
    return blob(
        blob.name(),
        found.getBlobSize(),
        found.getETag(),
        found.getLastModified(),
        found.getMetadata());
  }

  @Override
  public Page list(Address prefix, boolean recursive, int most, @Nullable String from) {
    BlobContainerClient container = containers.apply(prefix.container());
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(Strings.emptyToNull(prefix.name()))
            .setMaxResultsPerPage(most)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    PagedResponse<BlobItem> page =
        call(
            () ->
                (recursive
                        ? container.listBlobs(options, null)
                        : container.listBlobsByHierarchy("/", options, null))
                    .iterableByPage(from)
                    .iterator()
                    .next());
    List<Blob> blobs = new ArrayList<>();
    List<String> folders = new ArrayList<>();
    for (BlobItem item : page.getValue()) {
      if (item.isPrefix()) {
        folders.add(item.getName());
      } else {
        blobs.add(
            blob(
                item.getName(),
                item.getProperties().getContentLength(),
                item.getProperties().getETag(),
                item.getProperties().getLastModified(),
                item.getMetadata()));
      }
    }
    return new Page(blobs, folders, page.getContinuationToken());
  }

  private static Blob blob(
      String name,
      long size,
      String etag,
      OffsetDateTime modified,
      @Nullable Map<String, String> metadata) {
    boolean folder = Boolean.parseBoolean(valueOf("hdi_isfolder", metadata));
    return new Blob(name, size, etag, modified.toInstant(), folder, valueOf(UPLOAD_TAG, metadata));
  }

  private static @Nullable String valueOf(String name, @Nullable Map<String, String> metadata) {
    return metadata == null
        ? null
        : metadata.entrySet().stream()
            .filter(entry -> Ascii.equalsIgnoreCase(entry.getKey(), name))
            .findAny()
            .map(Map.Entry::getValue)
            .orElse(null);
  }

  @Override
  public void read(Address blob, String etag, long offset, ByteBuffer target) {
    call(
        () ->
            client(blob)
                .downloadStreamWithResponse(
                    into(target),
                    new BlobRange(offset, (long) target.remaining()),
                    new DownloadRetryOptions().setMaxRetryRequests(0),
                    new BlobRequestConditions().setIfMatch(etag),
                    false,
                    null,
                    Context.NONE));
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
  public Upload upload(Address blob, String tag) {
    BlockBlobClient client = client(blob).getBlockBlobClient();
    return new Upload() {
      /** Azure takes no empty block, so the receipt for one is empty. */
      @Override
      public String send(int number, byte[] block) {
        if (block.length == 0) {
          return "";
        }
        // The ids of a blob's blocks must all have one length.
        String id =
            Base64.getEncoder()
                .encodeToString(String.format(Locale.ROOT, "%s%05d", tag, number).getBytes(UTF_8));
        BlockBlobStageBlockOptions options =
            new BlockBlobStageBlockOptions(id, BinaryData.fromBytes(block));
        call(() -> client.stageBlockWithResponse(options, null, SLOW_UPLINK));
        return id;
      }

      @Override
      public void commit(List<String> receipts) {
        BlockBlobCommitBlockListOptions options =
            new BlockBlobCommitBlockListOptions(
                    receipts.stream().filter(id -> !id.isEmpty()).toList())
                .setMetadata(Map.of(UPLOAD_TAG, tag))
                .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
        call(() -> client.commitBlockListWithResponse(options, null, Context.NONE));
      }

      @Override
      public void abort() {
        // There is no such request: Azure drops uncommitted blocks after a week.
      }
    };
  }

  @Override
  public void delete(Address blob) {
    call(() -> client(blob).deleteWithResponse(null, null, null, Context.NONE));
  }

  private BlobClient client(Address blob) {
    return containers.apply(blob.container()).getBlobClient(blob.name());
  }

  private static <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (RuntimeException e) {
      for (Throwable cause : Throwables.getCausalChain(e)) {
        Throwables.throwIfInstanceOf(cause, SluiceException.class);
        Throwables.throwIfInstanceOf(cause, StoreFault.class);
        if (cause instanceof HttpResponseException refusal) {
          HttpResponse reply = refusal.getResponse();
          throw new StoreFault(
              reply.getStatusCode(),
              reply.getHeaderValue(ERROR_CODE),
              reply.getHeaderValue(HttpHeaderName.RETRY_AFTER));
        }
      }
      throw StoreFault.noAnswer(e);
    }
  }
}
