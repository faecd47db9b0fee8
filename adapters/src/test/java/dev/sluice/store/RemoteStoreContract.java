package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static dev.sluice.testing.FaultProxy.cut;
import static dev.sluice.testing.FaultProxy.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RecordingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a store across a network must do besides. Every request passes a proxy. */
abstract class RemoteStoreContract extends ObjectStoreContract {
  private static final Duration LONG = Duration.ofHours(1);

  /** Pages of two names, and the smallest block that S3 allows. */
  static final StoreLimits LIMITS = new StoreLimits(2, 5 << 20, LONG, LONG, Duration.ZERO, LONG);

  final RecordingContext context = new RecordingContext();
  FaultProxy proxy;
  private Stores stores;

  abstract URI endpoint();

  abstract String endpointHost();

  abstract StoreLocation location();

  abstract StoreCredential credential();

  @BeforeEach
  void startProxy() throws IOException {
    proxy = new FaultProxy(endpoint());
    stores =
        new Stores(
            new LocalStore(List.of(), List.of()),
            new Endpoints(Map.of(endpointHost(), proxy.endpoint())),
            LIMITS);
  }

  @AfterEach
  void stopProxy() throws IOException {
    proxy.close();
  }

  WritableStore open(@Nullable StoreCredential credential) {
    return stores.open(location(), credential, context);
  }

  @Override
  WritableStore store() {
    return open(credential());
  }

  ObjectStore.Entry digits() throws IOException {
    write("a", "0123456789");
    ObjectStore.Entry entry = find("a");
    proxy.requests.clear();
    return entry;
  }

  @Test
  void everyKindOfRequestOutlastsThrottling() throws IOException {
    FaultProxy.Behaviour busy = reply(503, "", "Retry-After: 0");
    proxy.always(
        (request, store) ->
            (proxy.requests.size() % 2 == 1 ? busy : FaultProxy.PASS).answer(request, store));
    proxy.next(reply(429, "", "Retry-After: Thu, 1 Jan 1970 00:00:00 GMT"));
    assertThat(create("a", "text")).isTrue();
    assertThat(list(EVERYTHING)).containsExactly("a");
    assertThat(read(find("a"), 1, 3)).isEqualTo("ext");
    store().delete(root() + "/a");
    assertThat(store().find(root() + "/a")).isEmpty();
  }

  @Test
  void triesAreBoundedAndCountedInOneLayer() throws IOException {
    ObjectStore.Entry file = digits();
    proxy.always(reply(503, ""));
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> read(file, 0, 10), "503", "busy");
    assertThat(proxy.requests).hasSize(6);
    proxy.always(reply(429, "", "Retry-After: 86400"));
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> read(file, 0, 10), "429");
    assertThat(proxy.requests).hasSize(7);
    proxy.always(cut(1));
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> read(file, 0, 10));
    assertThat(proxy.requests).hasSize(10);
  }

  @Test
  void aCutDownloadOrListingIsCompleted() throws IOException {
    ObjectStore.Entry file = digits();
    proxy.next(cut(6), cut(2));
    assertThat(read(file, 1, 9)).isEqualTo("123456789");
    assertThat(context.bytesFetched).hasValue(9);
    proxy.next(cut(40));
    assertThat(list(EVERYTHING)).containsExactly("a");
  }

  @Test
  void aDownloadIsNotResumedFromAnotherVersion() throws IOException {
    ObjectStore.Entry file = digits();
    proxy.next(
        (request, store) -> {
          String start = cut(5).answer(request, store);
          try {
            write("a", "abcdefghij");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return start;
        });
    assertFails(ErrorCode.SOURCE_CHANGED, () -> read(file, 0, 10));
  }

  @Test
  void cancellingEndsTheWaitForASilentStore() throws IOException {
    ObjectStore.Entry file = digits();
    proxy.always(
        (request, store) -> {
          context.cancel();
          new CountDownLatch(1).await();
          return "";
        });
    assertFails(ErrorCode.CANCELLED, () -> read(file, 0, 10));
  }

  @Test
  void cancellingEndsThePauseThatAStoreAskedFor() throws IOException {
    ObjectStore.Entry file = digits();
    proxy.always(
        (request, store) -> {
          context.cancel();
          return reply(429, "", "Retry-After: 3000").answer(request, store);
        });
    assertFails(ErrorCode.CANCELLED, () -> read(file, 0, 10));
    assertThat(proxy.requests).hasSize(1);
  }

  @Test
  void aCommitWhoseAnswerWasLostCounts() throws IOException {
    WritableStore.Staged staged = store().stage(root() + "/a", local("text"));
    proxy.next((request, store) -> reply(500, "").answer(store.apply(request), store));
    assertThat(staged.commit()).isTrue();
    assertThat(read(find("a"), 0, 4)).isEqualTo("text");
  }

  @Test
  void aPublicationThatLosesTheStoreLeavesNoData() throws IOException {
    try (Publication export = new Publication(store(), root(), temporary)) {
      export.add("", ".csv", local("1"));
      String second = Keys.name(export.add("", ".csv", local("2")));
      proxy.always(
          (request, store) ->
              (request.startsWith("DELETE") || request.contains(second)
                      ? reply(500, "")
                      : FaultProxy.PASS)
                  .answer(request, store));
      assertFails(ErrorCode.SOURCE_UNAVAILABLE, export::publish, "Cannot write");
      assertThat(store().find(root() + "/" + second.replace("00001-", "00000-"))).isPresent();
    }
    assertThat(list(EVERYTHING)).isEmpty();
  }

  @Test
  void aCancelledPublicationIsCleanedUp() throws IOException {
    write("_SUCCESS", "x");
    try (Publication export = new Publication(store(), root(), temporary)) {
      export.add("", ".csv", local("1"));
      proxy.always(
          (request, store) -> {
            if (request.startsWith("DELETE")) {
              context.cancel();
            }
            return store.apply(request);
          });
      assertFails(ErrorCode.CANCELLED, export::publish);
    }
    assertThat(
            stores.open(location(), credential(), new RecordingContext()).list(root(), EVERYTHING))
        .hasValueSatisfying(files -> assertThat(files).hasSize(1));
  }

  @Test
  void redirectsAreNotFollowed() throws IOException {
    ObjectStore.Entry file = digits();
    try (FaultProxy elsewhere = new FaultProxy(endpoint())) {
      proxy.always(reply(307, "", "Location: " + elsewhere.endpoint() + "/" + file.key()));
      assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> read(file, 0, 10), "Redirects");
      assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> list(EVERYTHING), "Redirects");
      assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> create("b", "x"), "Redirects");
      assertThat(elsewhere.requests).isEmpty();
    }
  }

  @Test
  void aRefusedStrangerIsToldOfServerCredentials() throws IOException {
    write("a", "x");
    assertFails(
        ErrorCode.SOURCE_DENIED,
        () -> open(null).checkAccess(root()),
        "CREATE CREDENTIAL [" + store().describe(Keys.parent(root())) + "]");
  }

  @Test
  void aMissingContainerIsNamed() {
    assertFails(
        ErrorCode.SOURCE_NOT_FOUND,
        () -> store().checkAccess("absent/t"),
        "/absent/t does not exist");
  }
}
