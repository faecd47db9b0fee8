package dev.sluice.conformance.differential;

import dev.sluice.type.Collation;

/** Search conditions. */
record Conditions(Grammar grammar, Dice dice) {
  String any(int depth) {
    if (depth == 0 || dice.percent(55)) {
      return simple(depth);
    }
    return switch (dice.below(5)) {
      case 0 -> "NOT (" + any(depth - 1) + ")";
      case 1, 2 -> "(%s AND %s)".formatted(any(depth - 1), any(depth - 1));
      default -> "(%s OR %s)".formatted(any(depth - 1), any(depth - 1));
    };
  }

  /** A condition on another table, which may refer to this row. */
  String subquery() {
    Grammar inner = grammar.over("q");
    Family family = grammar.family();
    String from = " FROM " + grammar.table(25) + " q WHERE ";
    String linked = grammar.link("q") + (dice.percent(50) ? " AND " + inner.condition(1) : "");
    String where = dice.percent(40) ? linked : inner.condition(1);
    return switch (dice.below(5)) {
      case 0, 1 -> not() + "EXISTS (SELECT 1" + from + linked + ")";
      case 2, 3 ->
          "%s %sIN (SELECT %s%s%s)"
              .formatted(grammar.value(family, 0), not(), inner.value(family, 1), from, where);
      default -> {
        Family ordered = family == Family.BIT ? Family.NUMBER : family;
        yield "%s %s (SELECT %s(%s)%s%s)"
            .formatted(
                grammar.value(ordered, 0),
                comparison(),
                dice.pick("MIN", "MAX"),
                inner.value(ordered, 0),
                from,
                where);
      }
    };
  }

  String comparison() {
    return dice.pick("=", "=", "<>", "<", "<=", ">", ">=");
  }

  private String simple(int depth) {
    if (dice.percent(15)) {
      return "%s %sLIKE %s"
          .formatted(subject(Family.TEXT, depth), not(), grammar.texts().pattern());
    }
    Family family = grammar.family();
    String value = subject(family, depth);
    return switch (dice.below(10)) {
      case 0 -> value + " IS " + not() + "NULL";
      case 1 ->
          "%s %sBETWEEN %s AND %s"
              .formatted(value, not(), grammar.literal(family), operand(family, 0));
      case 2, 3 ->
          "%s %sIN (%s%s)"
              .formatted(
                  value,
                  not(),
                  String.join(", ", dice.some(5, () -> grammar.literal(family))),
                  dice.percent(10) ? ", NULL" : "");
      default -> value + " " + comparison() + " " + operand(family, Math.max(depth - 1, 0));
    };
  }

  private String subject(Family family, int depth) {
    if (family == Family.TEXT && dice.percent(8)) {
      Collation collation = dice.pick(Collation.CASE_BLIND, Collation.EXACT);
      return grammar.column(family) + " COLLATE " + collation.name();
    }
    return grammar.value(family, dice.below(depth + 1));
  }

  private String operand(Family family, int depth) {
    return dice.percent(65) ? grammar.literal(family) : grammar.value(family, depth);
  }

  private String not() {
    return dice.percent(35) ? "NOT " : "";
  }
}
