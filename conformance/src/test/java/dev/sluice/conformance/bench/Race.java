package dev.sluice.conformance.bench;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Times contenders in turn, so that all meet the same state of the machine. */
final class Race {
  /** One contender's work. */
  interface Work {
    void run() throws Exception;
  }

  private final List<Work> contenders;
  private final List<List<Double>> milliseconds;
  private int rounds;

  Race(Work... contenders) {
    this.contenders = List.of(contenders);
    this.milliseconds = Stream.of(contenders).<List<Double>>map(each -> new ArrayList<>()).toList();
  }

  Race run(int warmupRounds, int countedRounds) throws Exception {
    for (int round = -warmupRounds; round < countedRounds; round++) {
      round(round >= 0);
    }
    return this;
  }

  void round(boolean counted) throws Exception {
    // Taking turns to go first spreads any gain from following another.
    rounds++;
    for (int turn = 0; turn < contenders.size(); turn++) {
      int contender = (rounds + turn) % contenders.size();
      long start = System.nanoTime();
      contenders.get(contender).run();
      if (counted) {
        milliseconds.get(contender).add((System.nanoTime() - start) / 1e6);
      }
    }
  }

  double median(int contender) {
    return Quantiles.median().compute(milliseconds.get(contender));
  }
}
