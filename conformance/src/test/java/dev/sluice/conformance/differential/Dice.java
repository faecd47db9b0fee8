package dev.sluice.conformance.differential;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The choices that make up one query. */
final class Dice {
  private static final int RISKY_PERCENT = 8;
  private static final Pattern HUGE_NUMBER = Pattern.compile("\\.wide|\\.big|\\d{16}");

  private final SplittableRandom random;
  private final boolean takesRisks;
  private boolean tookRisk;
  private boolean dividesDecimals;

  Dice(long seed) {
    this.random = new SplittableRandom(seed);
    this.takesRisks = percent(RISKY_PERCENT);
  }

  /** From 0, and less than the bound. */
  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[below(choices.length)];
  }

  /** From one to so many. */
  <T> List<T> some(int most, Supplier<T> item) {
    return Stream.generate(item).limit(1 + below(most)).toList();
  }

  /** Whether to write something that may overflow or divide by zero. Few queries do. */
  boolean risk() {
    tookRisk |= takesRisks;
    return takesRisks;
  }

  void noteDecimalQuotient() {
    dividesDecimals = true;
  }

  /**
   * Two decimals are compared in 38 digits, so a quotient's long fraction leaves no room for a huge
   * number on the other side.
   */
  boolean mayFail(String query) {
    return tookRisk || (dividesDecimals && HUGE_NUMBER.matcher(query).find());
  }
}
