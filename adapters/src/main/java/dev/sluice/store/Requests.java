package dev.sluice.store;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends one statement's requests to one store, and words their failures. */
record Requests(
    BlobService service,
    @Nullable StoreCredential credential,
    Retries retries,
    ScanContext context) {

  /** What a request was for, in the words of its failure. */
  enum Purpose {
    READ("read", "reading and listing"),
    WRITE("write", "writing and deleting");

    private final String verb;
    private final String rights;

    Purpose(String verb, String rights) {
      this.verb = verb;
      this.rights = rights;
    }
  }

  <T> T send(Supplier<T> request) {
    return retries.run(request, context::checkCancelled);
  }

  /** For a change whose outcome must be known even if the statement is cancelled. */
  void finish(Runnable request) {
    retries.run(
        () -> {
          request.run();
          return true;
        },
        () -> {});
  }

  SluiceException failure(Purpose purpose, String key, StoreFault fault) {
    String url = service.url() + key;
    int status = fault.status();
    if (Set.of("ContainerNotFound", "NoSuchBucket").contains(fault.code())) {
      return new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND,
          "The %s of %s does not exist. Check the location."
              .formatted(service.containerWord(), url));
    }
    // To a stranger, Azure says that a private container is missing (404) or not public (409).
    if (status == 401
        || status == 403
        || (credential == null
            && (status == StoreFault.NOT_FOUND || status == StoreFault.CONFLICT))) {
      return new SluiceException(
          ErrorCode.SOURCE_DENIED,
          "Access to %s was refused (%s). %s"
              .formatted(url, fault.getMessage(), accessAdvice(purpose, key)));
    }
    return new SluiceException(
        ErrorCode.SOURCE_UNAVAILABLE,
        "Cannot %s %s (%s). %s".formatted(purpose.verb, url, fault.getMessage(), advice(status)));
  }

  private String accessAdvice(Purpose purpose, String key) {
    return credential == null
        ? "No credential was sent. Give the data source a CREDENTIAL, or run CREATE CREDENTIAL [%s%s] WITH IDENTITY = '...', SECRET = '...'."
            .formatted(service.url(), BlobService.Address.of(key).container())
        : "Check that the %s is right, has not expired, and allows %s."
            .formatted(credential, purpose.rights);
  }

  private static String advice(int status) {
    if (status / 100 == 3) {
      return "Redirects are not followed. Name the host that holds the data.";
    }
    return status == 429 || status == 503
        ? "The store is busy. Try again later."
        : "Check the host's name, the network and any --endpoint, then try again.";
  }
}
