package dev.sluice.conformance.differential;

import dev.sluice.conformance.differential.Numeric.Kind;
import dev.sluice.testing.Sql;

/** Date and timestamp expressions. Only dates far from the ends of the calendar are moved. */
record Temporals(Grammar grammar, Dice dice) {
  String any(int depth) {
    if (depth == 0 || dice.percent(30)) {
      return grammar.column(Family.TEMPORAL);
    }
    int below = depth - 1;
    String count = grammar.numbers().position();
    return switch (dice.below(9)) {
      case 0, 1 -> "DATEADD(%s, %s, %s)".formatted(dateUnit(), count, movable(dice.percent(50)));
      case 2 -> "DATEADD(%s, %s, %s)".formatted(timeUnit(), count, movable(true));
      case 3 -> "EOMONTH(%s, %s)".formatted(movable(dice.percent(50)), count);
      case 4 -> "DATEFROMPARTS(YEAR(%s), MONTH(%s), 28)".formatted(any(0), any(0));
      case 5 -> "CAST(" + any(below) + " AS date)";
      case 6 ->
          dice.percent(50)
              ? "CAST(" + any(below) + " AS datetime2(6))"
              : "CAST(%s AS datetime2(%s))".formatted(movable(true), dice.pick("0", "3"));
      case 7 -> "NULLIF(%s, %s)".formatted(any(below), typedLiteral());
      default -> grammar.choice(any(below), dice.percent(50) ? typedLiteral() : any(0), below);
    };
  }

  /** At times plain text, which a comparison converts. */
  String literal() {
    return dice.percent(40)
        ? Sql.literal(dice.pick(dice.pick(AwkwardColumn.of(Family.TEMPORAL)).samples()))
        : typedLiteral();
  }

  Numeric part(int depth) {
    String sql =
        switch (dice.below(4)) {
          case 0, 1 -> dice.pick("YEAR", "MONTH", "DAY") + "(" + any(depth) + ")";
          case 2 ->
              "DATEPART(%s, %s)"
                  .formatted(
                      dice.pick("quarter", "dayofyear", "week", "iso_week", "weekday"), any(depth));
          default ->
              "DATEPART(%s, %s.%s)"
                  .formatted(
                      timeUnit(),
                      grammar.alias(),
                      dice.pick(AwkwardColumn.SEEN, AwkwardColumn.FAR_SEEN));
        };
    return new Numeric(sql, Kind.INT, 1e6);
  }

  Numeric difference(int depth) {
    String ends = any(depth) + ", " + (dice.percent(50) ? typedLiteral() : any(0));
    return dice.percent(70)
        ? new Numeric("DATEDIFF(%s, %s)".formatted(dateUnit(), ends), Kind.INT, 4e6)
        : new Numeric("DATEDIFF_BIG(%s, %s)".formatted(timeUnit(), ends), Kind.BIGINT, 4e17);
  }

  private String typedLiteral() {
    AwkwardColumn column = dice.pick(AwkwardColumn.of(Family.TEMPORAL));
    return "CAST(%s AS %s)".formatted(Sql.literal(dice.pick(column.samples())), column.type());
  }

  private String movable(boolean withTime) {
    AwkwardColumn near = withTime ? AwkwardColumn.SEEN : AwkwardColumn.BORN;
    AwkwardColumn far = withTime ? AwkwardColumn.FAR_SEEN : AwkwardColumn.FAR_BORN;
    return grammar.alias() + "." + (dice.risk() ? far : near);
  }

  private String dateUnit() {
    return dice.pick("year", "quarter", "month", "week", "day", "day");
  }

  private String timeUnit() {
    return dice.pick("hour", "minute", "second", "millisecond", "microsecond");
  }
}
