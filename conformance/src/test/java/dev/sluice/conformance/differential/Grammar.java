package dev.sluice.conformance.differential;

import java.util.List;

/**
 * Well-typed expressions over the tables of one FROM clause. {@code depth} limits their nesting.
 */
record Grammar(Dice dice, List<String> aliases) {
  /** Where a query names the schema that is under test. */
  static final String SOURCE = "{source}";

  Numbers numbers() {
    return new Numbers(this, dice);
  }

  Texts texts() {
    return new Texts(this, dice);
  }

  Temporals temporals() {
    return new Temporals(this, dice);
  }

  String condition(int depth) {
    return new Conditions(this, dice).any(depth);
  }

  String alias() {
    return dice.pick(aliases);
  }

  /** Mostly of the source, and at times in Parquet. */
  String table(int lakePercent) {
    AwkwardTable table =
        dice.percent(3)
            ? AwkwardTable.VACANT
            : dice.pick(
                AwkwardTable.MANY, AwkwardTable.MANY, AwkwardTable.SEVERAL, AwkwardTable.FEW);
    return (dice.percent(lakePercent) ? Copies.LAKE : SOURCE) + "." + table;
  }

  /** The same dice, for the tables of another FROM clause. */
  Grammar over(String... others) {
    return new Grammar(dice, List.of(others));
  }

  Family family() {
    return dice.percent(5)
        ? Family.BIT
        : dice.pick(Family.NUMBER, Family.NUMBER, Family.TEXT, Family.TEXT, Family.TEMPORAL);
  }

  String column(Family family) {
    return alias() + "." + dice.pick(AwkwardColumn.of(family));
  }

  /** An expression that uses at least one column. */
  String value(Family family, int depth) {
    return switch (family) {
      case NUMBER -> numbers().any(depth).sql();
      case TEXT -> texts().any(depth);
      case TEMPORAL -> temporals().any(depth);
      case BIT ->
          depth > 0 && dice.percent(30)
              ? "CAST(" + numbers().any(depth - 1) + " AS bit)"
              : column(family);
    };
  }

  String literal(Family family) {
    return switch (family) {
      case NUMBER -> numbers().sample().sql();
      case TEXT -> texts().literal();
      case TEMPORAL -> temporals().literal();
      case BIT -> dice.pick("0", "1");
    };
  }

  /** One of the ways to choose between two values of a family. */
  String choice(Object first, Object second, int depth) {
    return switch (dice.below(7)) {
      case 0, 1 -> "COALESCE(%s, %s)".formatted(first, second);
      case 2 -> "IIF(%s, %s, %s)".formatted(condition(depth), first, second);
      case 3 -> "CASE WHEN %s THEN %s ELSE %s END".formatted(condition(depth), first, second);
      case 4 ->
          "CASE WHEN %s THEN %s WHEN %s THEN %s END"
              .formatted(condition(depth), first, condition(0), second);
      default -> {
        Family family = family();
        yield "CASE %s WHEN %s THEN %s ELSE %s END"
            .formatted(column(family), literal(family), first, second);
      }
    };
  }

  /** An equality between one of these tables and another. */
  String link(String other) {
    Family family = family();
    AwkwardColumn column = dice.pick(AwkwardColumn.of(family));
    return switch (dice.below(6)) {
      case 0 -> "%s.k = %s.id".formatted(alias(), other);
      case 1 -> "%s.id = %s.%s".formatted(alias(), other, dice.pick("id", "k", "big", "price"));
      case 2, 3 -> "%s.%s = %s.%s".formatted(alias(), column, other, column);
      case 4 -> "%s = %s.%s".formatted(column(family), other, column);
      default -> value(family, 1) + " = " + over(other).value(family, dice.below(2));
    };
  }

  /** The key columns, which put the rows in a total order. */
  List<String> keys() {
    return aliases.stream().map(alias -> alias + ".id").toList();
  }
}
