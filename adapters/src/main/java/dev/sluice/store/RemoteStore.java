package dev.sluice.store;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.BlobService.Address;
import dev.sluice.store.BlobService.Blob;
import dev.sluice.store.Requests.Purpose;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A storage account or an S3 host. Keys begin with a container, and a version is an ETag. */
final class RemoteStore implements WritableStore {
  private static final Pattern CONTAINER = Pattern.compile("\\$?[a-z0-9][a-z0-9._-]*");
  private static final Set<Integer> VERSION_GONE =
      Set.of(
          StoreFault.NOT_FOUND, StoreFault.PRECONDITION_FAILED, StoreFault.RANGE_NOT_SATISFIABLE);

  private final Requests requests;
  private final BlobService service;
  private final StoreLimits limits;
  private final String scope;

  RemoteStore(Requests requests, StoreLimits limits) {
    this.requests = requests;
    this.service = requests.service();
    this.limits = limits;
    StoreCredential credential = requests.credential();
    this.scope = service.url() + (credential == null ? "" : credential.fingerprint());
  }

  /** Listings and headers differ in whether they quote an ETag, and give parts of a second. */
  static Entry entry(String container, Blob blob) {
    return new Entry(
        container + "/" + blob.name(),
        blob.size(),
        CharMatcher.is('"').trimFrom(blob.etag()),
        blob.modified().truncatedTo(ChronoUnit.SECONDS).toEpochMilli());
  }

  @Override
  public Optional<Entry> find(String key) {
    return head(key)
        .filter(blob -> !blob.isFolder())
        .map(blob -> entry(address(key).container(), blob));
  }

  private Optional<Blob> head(String key) {
    Address address = address(key);
    if (address.name().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(requests.send(() -> service.head(address)));
    } catch (StoreFault fault) {
      if (fault.status() == StoreFault.NOT_FOUND) {
        return Optional.empty();
      }
      throw requests.failure(Purpose.READ, key, fault);
    }
  }

  @Override
  public Optional<List<Entry>> list(String folder, Selector selector) {
    return PendingMarker.listPublished(this, folder, selector, all -> listAll(folder, all));
  }

  private Optional<List<Entry>> listAll(String folder, Selector selector) {
    try {
      return new Listing(requests, limits.pageSize(), contents(folder), selector)
          .run()
          .or(
              () ->
                  address(folder).name().isEmpty()
                          || head(folder).filter(Blob::isFolder).isPresent()
                      ? Optional.of(List.of())
                      : Optional.empty());
    } catch (StoreFault fault) {
      throw requests.failure(Purpose.READ, folder, fault);
    }
  }

  @Override
  public void read(Entry entry, long offset, ByteBuffer target) {
    int length = target.remaining();
    if (length == 0) {
      return;
    }
    Address address = address(entry.key());
    ByteBuffer range = target.slice();
    try {
      requests.send(() -> resume(address, entry, offset, range));
    } catch (StoreFault fault) {
      throw VERSION_GONE.contains(fault.status())
          ? StoreErrors.changed(describe(entry.key()))
          : requests.failure(Purpose.READ, entry.key(), fault);
    }
    target.position(target.limit());
    requests.context().addBytesFetched(length);
  }

  /** Asks for what earlier tries left unread. */
  private ByteBuffer resume(Address address, Entry entry, long offset, ByteBuffer range) {
    if (range.hasRemaining()) {
      service.read(address, '"' + entry.version() + '"', offset + range.position(), range);
    }
    if (range.hasRemaining()) {
      throw new StoreFault(StoreFault.NO_ANSWER, "the download was cut short", null);
    }
    return range;
  }

  @Override
  public void checkAccess(String key) {
    // A credential may be good for one blob, and not for listing.
    if (find(key).isPresent()) {
      return;
    }
    Address prefix = contents(key);
    try {
      requests.send(() -> service.list(prefix, false, 1, null));
    } catch (StoreFault fault) {
      throw requests.failure(Purpose.READ, key, fault);
    }
  }

  @Override
  public Staged stage(String key, Path content) {
    return new RemoteUpload(requests, key, address(key), content, limits.blockBytes());
  }

  @Override
  public void delete(String key) {
    Address address = address(key);
    if (address.name().isEmpty()) {
      // To the store, this would be a request to delete the container.
      return;
    }
    try {
      requests.finish(() -> service.delete(address));
    } catch (StoreFault fault) {
      if (fault.status() != StoreFault.NOT_FOUND) {
        throw requests.failure(Purpose.WRITE, key, fault);
      }
    }
  }

  @Override
  public String describe(String key) {
    return service.url() + key;
  }

  @Override
  public String scope() {
    return scope;
  }

  private Address address(String key) {
    Address address = Address.of(key);
    if (!CONTAINER.matcher(address.container()).matches()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "%s does not begin with a %s, whose name is lower-case letters, digits and hyphens."
              .formatted(describe(key), service.containerWord()));
    }
    return address;
  }

  /** The prefix of what a folder holds. */
  private Address contents(String folder) {
    Address address = address(folder);
    return address.name().isEmpty() ? address : Address.of(folder + "/");
  }
}
