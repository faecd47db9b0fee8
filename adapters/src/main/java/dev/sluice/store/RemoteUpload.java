package dev.sluice.store;

import dev.sluice.store.BlobService.Address;
import dev.sluice.store.Requests.Purpose;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file sent in blocks, which the store shows only once their list is committed. */
final class RemoteUpload implements WritableStore.Staged {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteUpload.class);

  /** S3's limit. Azure allows 50,000. */
  private static final int MOST_BLOCKS = 10_000;

  private final Requests requests;
  private final String key;
  private final Address address;
  private final String tag = UUID.randomUUID().toString();
  private final BlobService.Upload upload;
  private final List<String> receipts = new ArrayList<>();
  private boolean settled;

  RemoteUpload(Requests requests, String key, Address address, Path content, int blockBytes) {
    this.requests = requests;
    this.key = key;
    this.address = address;
    try {
      upload = requests.send(() -> requests.service().upload(address, tag));
      sendBlocks(content, blockBytes);
    } catch (StoreFault fault) {
      throw requests.failure(Purpose.WRITE, key, fault);
    }
  }

  private void sendBlocks(Path content, int blockBytes) {
    try (InputStream bytes = Files.newInputStream(content)) {
      long size = Files.size(content);
      int length = Math.toIntExact(Math.max(blockBytes, size / MOST_BLOCKS + 1));
      do {
        int number = receipts.size();
        byte[] block = bytes.readNBytes(length);
        receipts.add(requests.send(() -> upload.send(number, block)));
      } while ((long) receipts.size() * length < size);
    } catch (IOException e) {
      discard();
      throw StoreErrors.scratchFailure(e);
    } catch (RuntimeException e) {
      discard();
      throw e;
    }
  }

  @Override
  public boolean commit() {
    try {
      requests.finish(() -> upload.commit(receipts));
      settled = true;
    } catch (StoreFault fault) {
      boolean taken =
          fault.status() == StoreFault.PRECONDITION_FAILED
              || fault.code().equals("BlobAlreadyExists");
      // If an answer was lost, the second try meets the first one's blob, or finds its upload gone.
      if (taken || fault.code().equals("NoSuchUpload")) {
        checkWhoseBlob();
      }
      if (!taken && !settled) {
        throw requests.failure(Purpose.WRITE, key, fault);
      }
    }
    return settled;
  }

  private void checkWhoseBlob() {
    try {
      requests.finish(() -> settled = tag.equals(requests.service().head(address).tag()));
    } catch (StoreFault fault) {
      throw requests.failure(Purpose.WRITE, key, fault);
    }
  }

  @Override
  public void discard() {
    if (!settled) {
      try {
        requests.finish(upload::abort);
      } catch (StoreFault fault) {
        LOG.warn("Could not abort the upload of {}: {}", key, fault.getMessage());
      }
    }
  }
}
