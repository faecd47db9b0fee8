package dev.sluice.conformance.acceleration;

import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.Random;

/** All the choices of one run, which follow from its seed alone. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = new Random(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(Collection<T> choices) {
    return Iterables.get(choices, below(choices.size()));
  }

  /** Of two digits, so that one can replace another without changing a file's size. */
  int id() {
    return 10 + below(90);
  }

  String part() {
    return pick(Row.PARTS);
  }
}
