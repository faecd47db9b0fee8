package dev.sluice.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.catalog.Login.PasswordHash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class PasswordsTest {
  private static final String THROTTLED =
      "Too many failed logins for this name. Try again in 15 seconds.";

  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2024-01-01T00:00:00Z"));
  private final Passwords passwords = new Passwords(10, now::get);
  private final PasswordHash ida = passwords.hash("right");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void guessesAreLimitedAlikeWhetherOrNotTheNameExists(boolean exists) {
    PasswordHash stored = exists ? ida : null;
    for (int guess = 0; guess < LoginThrottle.FREE_FAILURES; guess++) {
      assertThat(
              passwords.accepts(
                  "stranger", guess % 2 == 0 ? "ida" : "IDA", "guess" + guess, stored))
          .isFalse();
    }
    for (int more = 0; more < 100; more++) {
      assertThatThrownBy(() -> passwords.accepts("stranger", "ida", "right", stored))
          .hasMessage(THROTTLED);
    }
    assertThat(passwords.accepts("home", "ida", "right", stored)).isEqualTo(exists);

    now.updateAndGet(time -> time.plus(LoginThrottle.FAILURE_COST));
    assertThat(passwords.accepts("stranger", "ida", "right", stored)).isEqualTo(exists);
  }

  @Test
  void aPoolsLoginsNeitherUseUpNorRenewTheAllowance() {
    for (int guess = 0; guess < LoginThrottle.FREE_FAILURES; guess++) {
      for (int login = 0; login < 20; login++) {
        assertThat(passwords.accepts("home", "ida", "right", ida)).isTrue();
      }
      assertThat(passwords.accepts("home", "ida", "guess" + guess, ida)).isFalse();
    }
    assertThatThrownBy(() -> passwords.accepts("home", "ida", "another", ida))
        .hasMessage(THROTTLED);
  }

  @Test
  void anOutdatedPasswordCountsOnceAndWorksIfItComesBack() {
    for (int login = 0; login < 100; login++) {
      assertThat(passwords.accepts("home", "ida", "outdated", ida)).isFalse();
    }
    assertThat(passwords.accepts("home", "ida", "right", ida)).isTrue();
    assertThat(passwords.accepts("home", "ida", "outdated", passwords.hash("outdated"))).isTrue();
  }

  @Test
  void aHashKeepsItsOwnRounds() {
    Passwords restarted = new Passwords(20, now::get);

    assertThat(restarted.accepts("home", "ida", "wrong", ida)).isFalse();
    assertThat(restarted.accepts("home", "ida", "right", ida)).isTrue();
  }

  @Test
  void aFloodHoldsOneProcessorAndOthersGoAheadOfIt() throws InterruptedException {
    HashQueue queue = new HashQueue(1);
    CompletableFuture<Boolean> gate = new CompletableFuture<>();
    List<String> order = new CopyOnWriteArrayList<>();
    BlockingQueue<Throwable> refusals = new LinkedBlockingQueue<>();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i <= HashQueue.MOST_WAITING_FOR_CLIENT + 1; i++) {
      String client = i > HashQueue.MOST_WAITING_FOR_CLIENT ? "home" : "stranger";
      Thread thread = new Thread(() -> queue.run(client, () -> order.add(client) && gate.join()));
      thread.setUncaughtExceptionHandler((dead, failure) -> refusals.add(failure));
      threads.add(thread);
      thread.start();
      while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
    }
    assertThat(order).containsExactly("stranger");
    assertThat(refusals.take()).hasMessageContaining("Too many logins are waiting");

    gate.complete(true);
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(order).startsWith("stranger", "home").hasSize(HashQueue.MOST_WAITING_FOR_CLIENT + 1);
  }
}
