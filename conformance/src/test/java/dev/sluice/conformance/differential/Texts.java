package dev.sluice.conformance.differential;

import dev.sluice.testing.Sql;

/** Text expressions, none of which can fail. */
record Texts(Grammar grammar, Dice dice) {
  String any(int depth) {
    if (depth == 0 || dice.percent(25)) {
      return grammar.column(Family.TEXT);
    }
    int below = depth - 1;
    String text = any(below);
    return switch (dice.below(13)) {
      case 0, 1 ->
          dice.pick("UPPER", "LOWER", "LTRIM", "RTRIM", "TRIM", "REVERSE") + "(" + text + ")";
      case 2 -> "%s(%s, %s)".formatted(dice.pick("LEFT", "RIGHT"), text, length());
      case 3 -> "SUBSTRING(%s, %s, %s)".formatted(text, grammar.numbers().position(), length());
      case 4, 5 -> "(%s %s %s)".formatted(text, dice.pick("+", "+", "||"), operand(below));
      case 6 -> "CONCAT(%s, %s)".formatted(text, dice.percent(60) ? operand(below) : printable());
      case 7 ->
          dice.percent(50)
              ? "CONCAT_WS(%s, %s, %s)".formatted(literal(), text, operand(below))
              : "REPLICATE(%s, %s)".formatted(text, dice.pick("0", "2", grammar.alias() + ".k"));
      case 8 -> "REPLACE(%s, %s, %s)".formatted(text, operand(0), literal());
      case 9 ->
          "CAST(%s AS %s)"
              .formatted(text, dice.pick("varchar(2)", "nvarchar(1)", "char(3)", "varchar(50)"));
      case 10 ->
          dice.percent(80)
              ? "CAST(" + printable() + " AS varchar(60))"
              : "DATENAME(%s, %s)"
                  .formatted(dice.pick("month", "weekday"), grammar.temporals().any(0));
      case 11 -> "%s(%s, %s)".formatted(dice.pick("NULLIF", "ISNULL"), text, operand(0));
      default -> grammar.choice(text, operand(below), below);
    };
  }

  String literal() {
    return quoted(dice.pick(dice.pick(AwkwardColumn.of(Family.TEXT)).samples()));
  }

  /** A whole number that describes text. */
  String measure(int depth) {
    return switch (dice.below(5)) {
      case 0, 1 -> "LEN(" + any(depth) + ")";
      case 2 -> "CHARINDEX(%s, %s)".formatted(operand(0), any(depth));
      case 3 ->
          "CHARINDEX(%s, %s, %s)".formatted(literal(), any(depth), grammar.numbers().position());
      default -> "TRY_CAST(" + grammar.column(Family.TEXT) + " AS int)";
    };
  }

  /** What follows LIKE. */
  String pattern() {
    if (dice.percent(10)) {
      return grammar.column(Family.TEXT);
    }
    String escape = dice.pick("", "", "!", "\\");
    String pattern = String.join("", dice.some(3, () -> patternPiece(escape)));
    return quoted(dice.pick("", "", "%") + pattern + dice.pick("", "%"))
        + (escape.isEmpty() ? "" : " ESCAPE " + Sql.literal(escape));
  }

  private String patternPiece(String escape) {
    return switch (dice.below(8)) {
      case 0, 1, 2 -> dice.pick("%", "_");
      case 3 -> escape + dice.pick("%", "_", escape.isEmpty() ? "\\" : escape);
      case 4 -> dice.pick("[a-c]", "[^a]", "[%]", "[[]", "'", "?", "*", " ", "é", "É", "😀");
      default -> dice.pick("a", "a", "A", "b");
    };
  }

  private String quoted(String text) {
    return (dice.percent(30) ? "N" : "") + Sql.literal(text);
  }

  private String operand(int depth) {
    return dice.percent(60) ? literal() : any(depth);
  }

  private String length() {
    return dice.percent(80) ? dice.pick("0", "1", "2", "30") : "ABS(" + grammar.alias() + ".k)";
  }

  private String printable() {
    return grammar.column(dice.pick(Family.NUMBER, Family.NUMBER, Family.TEMPORAL, Family.BIT));
  }
}
