package dev.sluice.conformance.differential;

import dev.sluice.conformance.differential.Numeric.Kind;

/** Numeric expressions. They cannot fail unless the dice take a risk. */
record Numbers(Grammar grammar, Dice dice) {
  /** No divisor that {@link #quotient} uses is nearer to zero than one over this. */
  private static final double LARGEST_RECIPROCAL = 1e4;

  Numeric any(int depth) {
    if (depth == 0 || dice.percent(20)) {
      return column();
    }
    int below = depth - 1;
    return switch (dice.below(12)) {
      case 0, 1, 2 -> arithmetic(any(below), operand(below));
      case 3, 4 -> quotient(any(below));
      case 5 -> cast(any(below));
      case 6 -> rounded(any(below));
      case 7 -> function(any(below));
      case 8 -> choice(any(below), operand(below), below);
      case 9 -> new Numeric(grammar.texts().measure(below), Kind.INT, 10_000);
      case 10 -> grammar.temporals().part(below);
      default -> grammar.temporals().difference(below);
    };
  }

  Numeric column() {
    return dice.percent(8)
        ? new Numeric(grammar.alias() + ".id", Kind.INT, AwkwardTable.MANY.rowCount())
        : Numeric.column(grammar.alias(), dice.pick(AwkwardColumn.of(Family.NUMBER)));
  }

  /** A constant that some column holds. */
  Numeric sample() {
    AwkwardColumn column = dice.pick(AwkwardColumn.of(Family.NUMBER));
    return dice.percent(50) ? small() : Numeric.literal(dice.pick(column.samples()));
  }

  /** A small whole number for a position, a length or a count. */
  String position() {
    return dice.percent(70) ? dice.pick("1", "2", "3", "0", "-1", "30") : grammar.alias() + ".k";
  }

  private Numeric small() {
    return Numeric.literal(
        dice.pick("0", "1", "2", "3", "7", "-1", "-3", "100", "0.5", "0.1", "-2.50", "1.5e0"));
  }

  private Numeric operand(int depth) {
    return dice.percent(50) ? small() : any(depth);
  }

  private Numeric arithmetic(Numeric left, Numeric right) {
    String operator = dice.pick("+", "-", "*");
    double bound =
        operator.equals("*") ? left.bound() * right.bound() : left.bound() + right.bound();
    return binary(left, operator, right, bound);
  }

  private Numeric quotient(Numeric left) {
    Numeric right = Numeric.literal(dice.pick("2", "3", "7", "-2", "10", "0.3", "2.0", "4e0"));
    if (dice.percent(50)) {
      Numeric column =
          Numeric.column(
              grammar.alias(),
              dice.pick(
                  AwkwardColumn.K,
                  AwkwardColumn.N,
                  AwkwardColumn.BIG,
                  AwkwardColumn.PRICE,
                  AwkwardColumn.RATE,
                  AwkwardColumn.F));
      String divisor = dice.risk() ? column.sql() : "NULLIF(" + column + ", 0)";
      right = new Numeric(divisor, column.kind(), column.bound());
    }
    if (left.kind().with(right.kind()) != Kind.FLOAT && dice.percent(30)) {
      return binary(left, "%", right, left.bound());
    }
    if (left.kind().with(right.kind()) == Kind.DECIMAL) {
      dice.noteDecimalQuotient();
    }
    boolean wholeDivisor = right.kind().compareTo(Kind.DECIMAL) < 0;
    return binary(left, "/", right, left.bound() * (wholeDivisor ? 1 : LARGEST_RECIPROCAL));
  }

  /** Widens the left side if the result needs room, and gives up if that is not enough. */
  private Numeric binary(Numeric left, String operator, Numeric right, double bound) {
    Numeric first = left;
    if (!left.kind().with(right.kind()).holds(bound) && !dice.risk()) {
      first = left.widened();
      if (!first.kind().with(right.kind()).holds(bound)) {
        return left;
      }
    }
    return new Numeric(
        "(%s %s %s)".formatted(first, operator, right), first.kind().with(right.kind()), bound);
  }

  private Numeric cast(Numeric number) {
    return switch (dice.below(7)) {
      case 0 -> narrowed(number, "int", Kind.INT, 2e9);
      case 1 -> narrowed(number, "bigint", Kind.BIGINT, 9e18);
      case 2 -> narrowed(number, "smallint", Kind.SMALLINT, 32_000);
      case 3 -> narrowed(number, "decimal(12,1)", Kind.DECIMAL, 1e10);
      case 4 -> narrowed(number, "decimal(30,3)", Kind.DECIMAL, 1e22);
      case 5 -> new Numeric("CAST(" + grammar.column(Family.BIT) + " AS int)", Kind.INT, 1);
      default -> number.cast("float", Kind.FLOAT);
    };
  }

  private Numeric narrowed(Numeric number, String type, Kind kind, double room) {
    return number.bound() <= room || dice.risk() ? number.cast(type, kind) : number;
  }

  private Numeric rounded(Numeric number) {
    String form =
        dice.pick(
            "FLOOR(%s)",
            "CEILING(%s)",
            "ROUND(%s, 0)",
            "ROUND(%s, 1)",
            "ROUND(%s, 2)",
            "ROUND(%s, 1, 1)",
            "ROUND(%s, -1)");
    // ROUND keeps a decimal's type, so 9.99 needs the digit that adding 0 gives it.
    String roomy = number.kind() == Kind.DECIMAL ? form.replace("ROUND(%s", "ROUND(%s + 0") : form;
    return unary(roomy, number, number.kind().with(Kind.INT), number.bound() + 10);
  }

  private Numeric function(Numeric number) {
    Kind promoted = number.kind().with(Kind.INT);
    double bound = number.bound();
    return switch (dice.below(10)) {
      case 0, 1 -> unary("ABS(%s)", number, promoted, bound);
      case 2, 3 -> unary("(- %s)", number, number.kind(), bound);
      case 4 -> unary("SIGN(%s)", number, promoted, 1);
      case 5 -> unary("SQRT(ABS(CAST(%s AS float)))", number, Kind.FLOAT, Math.sqrt(bound) + 1);
      case 6 -> unary("SQUARE(%s)", number, Kind.FLOAT, bound * bound);
      case 7 -> unary("POWER(%s, 2)", number, promoted, bound * bound);
      case 8 -> unary("EXP(%s)", number, Kind.FLOAT, Math.exp(bound));
      default ->
          unary(
              dice.pick("LOG", "LOG10") + "(ABS(CAST(%s AS float)) + 1)", number, Kind.FLOAT, 710);
    };
  }

  private Numeric unary(String form, Numeric number, Kind kind, double bound) {
    return kind.holds(bound) || dice.risk()
        ? new Numeric(form.formatted(number), kind, bound)
        : number;
  }

  private Numeric choice(Numeric first, Numeric second, int depth) {
    if (dice.percent(20)) {
      return new Numeric("NULLIF(%s, %s)".formatted(first, second), first.kind(), first.bound());
    }
    if (dice.percent(15)) {
      return new Numeric("ISNULL(%s, 0)".formatted(first), first.kind(), first.bound());
    }
    return new Numeric(
        grammar.choice(first, second, depth),
        first.kind().with(second.kind()),
        Math.max(first.bound(), second.bound()));
  }
}
