package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.admission.LoadLimits.Quota;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final Quota PLENTY = new Quota(1000, 1000);

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  @AfterEach
  void stopTimer() {
    timer.shutdownNow();
  }

  @Test
  void usersTakeTurnsHoweverManyOneHasQueued() {
    Admission admission = admission(new Quota(1, 1), PLENTY, Duration.ofMinutes(1));
    Turn running = admission.enter("ann");
    List<Turn> queued =
        new ArrayList<>(
            Stream.of("ann", "ann", "ann", "bob", "bob", "cy").map(admission::enter).toList());
    List<String> order = new ArrayList<>();
    while (!queued.isEmpty()) {
      running.close();
      running = queued.stream().filter(turn -> !turn.isQueued()).findFirst().orElseThrow();
      queued.remove(running);
      order.add(running.user());
    }
    assertThat(order).containsExactly("ann", "bob", "cy", "ann", "bob", "ann");
  }

  @Test
  void aFreeTurnGoesToTheUserWhoHasFewest() {
    Admission admission = admission(new Quota(2, 2), PLENTY, Duration.ofMinutes(1));
    admission.enter("ann");
    Turn ending = admission.enter("ann");
    Turn anns = admission.enter("ann");
    Turn bobs = admission.enter("bob");
    ending.close();
    assertThat(anns.isQueued()).isTrue();
    assertThat(bobs.isQueued()).isFalse();
  }

  @Test
  void aFullQueueRefusesAndAWaitTimesOut() {
    Admission admission = admission(new Quota(1, 1), new Quota(2, 1), Duration.ofMillis(1));
    admission.enter("ann");
    Turn waiting = admission.enter("ann");
    assertThatThrownBy(() -> admission.enter("ann")).hasMessageContaining("--max-user-waiting");
    admission.enter("bob");
    assertThatThrownBy(() -> admission.enter("cy")).hasMessageContaining("--max-waiting");
    assertThatThrownBy(waiting::await).hasMessageContaining("did not start");
    assertThat(admission.enter("cy").isQueued()).isTrue();
  }

  @Test
  void noTurnIsLostOrGivenPastTheLimits() {
    Random random = new Random(8);
    Admission admission = admission(new Quota(4, 3), PLENTY, Duration.ofMinutes(1));
    List<Turn> open = new ArrayList<>();
    for (int step = 0; step < 5000; step++) {
      if (open.isEmpty() || (open.size() < 20 && random.nextBoolean())) {
        open.add(admission.enter("user" + random.nextInt(3)));
      } else if (random.nextInt(4) > 0) {
        open.remove(random.nextInt(open.size())).close();
      } else {
        open.stream().filter(turn -> !turn.isQueued()).findFirst().orElseThrow().block();
      }
      List<String> running =
          open.stream().filter(turn -> turn.state() == Turn.State.RUNNING).map(Turn::user).toList();
      assertThat(running).hasSizeLessThanOrEqualTo(4);
      for (Turn turn : open) {
        long own = running.stream().filter(turn.user()::equals).count();
        assertThat(own).isLessThanOrEqualTo(3);
        assertThat(!turn.isQueued() || running.size() == 4 || own == 3).isTrue();
      }
    }
  }

  private Admission admission(Quota running, Quota waiting, Duration timeout) {
    return new Admission(new LoadLimits(running, waiting, timeout, PLENTY, PLENTY), timer);
  }
}
