package dev.sluice.security;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.lang.ref.Reference;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Runs slow hashes on a few processors only. Clients take turns, so one client's flood delays
 * another's login by one hash. Thread-safe.
 */
final class HashQueue {
  static final int MOST_WAITING_FOR_CLIENT = 32;
  private static final int MOST_WAITING = 256;

  private static final class Client {
    final Semaphore places = new Semaphore(MOST_WAITING_FOR_CLIENT);
    final Semaphore turn = new Semaphore(1, true);
  }

  private final Semaphore places = new Semaphore(MOST_WAITING);
  private final Semaphore processors;
  private final LoadingCache<String, Client> clients =
      CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(Client::new));

  HashQueue(int processors) {
    this.processors = new Semaphore(processors, true);
  }

  <T> T run(String clientName, Supplier<T> hash) {
    Client client = clients.getUnchecked(clientName);
    try {
      return inPlace(
          client.places,
          () -> inPlace(places, () -> inTurn(client.turn, () -> inTurn(processors, hash))));
    } finally {
      Reference.reachabilityFence(client);
    }
  }

  private static <T> T inPlace(Semaphore places, Supplier<T> work) {
    if (!places.tryAcquire()) {
      throw new SluiceException(
          ErrorCode.OUT_OF_RESOURCES, "Too many logins are waiting to be checked. Try again soon.");
    }
    return releasing(places, work);
  }

  private static <T> T inTurn(Semaphore turns, Supplier<T> work) {
    turns.acquireUninterruptibly();
    return releasing(turns, work);
  }

  private static <T> T releasing(Semaphore held, Supplier<T> work) {
    try {
      return work.get();
    } finally {
      held.release();
    }
  }
}
