package dev.sluice.store;

import com.google.common.base.Suppliers;
import dev.sluice.scan.ScanContext;
import java.net.URI;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens stores over shared connections, with only the credential that it is handed. Thread-safe.
 */
public final class Stores {
  private final LocalStore local;
  private final StoreLimits limits;
  private final Retries retries;

  // A client library is loaded only when its store is first used.
  private final Supplier<AzureClients> azure;
  private final Supplier<S3Clients> s3;

  /** {@code endpoints} says where to send a host's requests. */
  public Stores(LocalStore local, Map<String, URI> endpoints) {
    this(local, new Endpoints(endpoints), StoreLimits.DEFAULT);
  }

  Stores(LocalStore local, Endpoints endpoints, StoreLimits limits) {
    this.local = local;
    this.limits = limits;
    this.retries = new Retries(limits);
    this.azure = Suppliers.memoize(() -> new AzureClients(endpoints, limits));
    this.s3 = Suppliers.memoize(() -> new S3Clients(endpoints, limits));
  }

  /**
   * The whole store that the location is in: use {@code location.path()} as the key of its root.
   *
   * @param context is told of every byte read, and its cancellation ends any wait
   */
  public WritableStore open(
      StoreLocation location, @Nullable StoreCredential credential, ScanContext context) {
    if (location instanceof StoreLocation.Local) {
      return local.within(location.path());
    }
    if (credential != null) {
      credential.requireFits(location);
    }
    BlobService service =
        location instanceof StoreLocation.Azure account
            ? azure.get().open(account.at(""), credential)
            : s3.get().open(((StoreLocation.S3) location).host(), credential);
    return new RemoteStore(new Requests(service, credential, retries, context), limits);
  }
}
