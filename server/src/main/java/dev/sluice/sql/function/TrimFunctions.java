package dev.sluice.sql.function;

import static dev.sluice.database.Product.MARIADB;
import static dev.sluice.database.Product.MYSQL;
import static dev.sluice.database.Product.POSTGRESQL;
import static dev.sluice.database.Product.SQLITE;
import static dev.sluice.database.Product.TRINO;

import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.Collation;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Functions that take blanks or other characters off the ends of text. */
final class TrimFunctions {
  private static final ScalarOperator LTRIM =
      ScalarOperator.of("LTRIM", "ltrim($0, ' ')")
          .sentAs("ltrim($0, ' ')", POSTGRESQL, SQLITE, TRINO)
          .sentAs("LTRIM($0)", MARIADB, MYSQL);
  private static final ScalarOperator TRIM = ScalarOperator.of("TRIM", "trim($0, ' ')");

  private TrimFunctions() {}

  static List<Builtin> all() {
    return List.of(
        trim(LTRIM, "Without leading blanks, or leading `characters`."),
        trim(Conversions.RTRIM, "Without trailing blanks, or trailing `characters`."),
        trim(
            TRIM,
            "Trimmed at both ends. Also `TRIM([LEADING / TRAILING / BOTH] characters FROM text)`."));
  }

  private static Builtin trim(ScalarOperator ofBlanks, String description) {
    return new Builtin(
        ofBlanks.getName() + "(text[, characters])",
        Builtin.Category.TEXT,
        description,
        arguments ->
            arguments.count() == 1
                ? Rex.call(ofBlanks, Rex.type(arguments.text(0)), arguments.text(0))
                : trimCharacters(ofBlanks.getName(), arguments));
  }

  /** Folding keeps positions, so the folded text tells how much of the original to keep. */
  private static RexNode trimCharacters(String name, Arguments arguments) {
    String start = name.equals("RTRIM") ? "1" : "length($1) - length(ltrim($1, $2)) + 1";
    Collation collation = TextFunctions.collation(arguments, 2);
    return Rex.call(
        ScalarOperator.of(
            name + "_CHARACTERS", "substring($0, %s, length(%s($1, $2)))".formatted(start, name)),
        Rex.type(arguments.text(0)),
        arguments.text(0),
        Keys.fold(arguments.text(0), collation),
        Keys.fold(arguments.text(1), collation));
  }
}
