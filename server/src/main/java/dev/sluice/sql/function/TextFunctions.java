package dev.sluice.sql.function;

import static dev.sluice.database.Product.MARIADB;
import static dev.sluice.database.Product.MYSQL;
import static dev.sluice.database.Product.POSTGRESQL;
import static dev.sluice.database.Product.TRINO;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Functions on text. Positions and lengths count characters, from 1. */
final class TextFunctions {
  private static final ScalarOperator BINARY_LEN =
      ScalarOperator.of("BINARY_LEN", "length(regexp_replace(hex($0), '(20)+$', '')) // 2");

  private static final ScalarOperator LEN =
      ScalarOperator.of("LEN", "length(rtrim($0, ' '))")
          .sentAs("char_length(rtrim($0, ' '))", POSTGRESQL)
          .sentAs("length(rtrim($0, ' '))", TRINO)
          .sentAs("CHAR_LENGTH(RTRIM($0))", MARIADB, MYSQL);

  private TextFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define("LEN(text)", "Characters, without trailing blanks.", TextFunctions::length),
        sameLength("UPPER", "In upper case.", "upper($0)"),
        sameLength("LOWER", "In lower case.", "lower($0)"),
        sameLength("REVERSE", "Back to front.", "reverse($0)"),
        end("LEFT", "The first characters.", "left($0, $1)"),
        end("RIGHT", "The last characters.", "right($0, $1)"),
        define(
            "SUBSTRING(text, start[, length])",
            "A part. Positions before the first count towards the length.",
            TextFunctions::substring),
        define(
            "CHARINDEX(sought, text[, start])",
            "Where text first occurs, or 0.",
            arguments -> counted(charIndex(arguments), arguments.text(1))),
        define(
            "REPLACE(text, sought, replacement)",
            "With every occurrence replaced.",
            TextFunctions::replace),
        define(
            "PATINDEX(pattern, text)",
            "Where a LIKE pattern first matches, or 0.",
            arguments ->
                counted(
                    Like.position(arguments.get(0), arguments.get(1), arguments.context().keys()),
                    arguments.text(1))),
        define(
            "STUFF(text, start, length, replacement)",
            "With a part replaced; NULL if `start` lies outside or `length` is negative.",
            TextFunctions::stuff),
        define(
            "TRANSLATE(text, characters, replacements)",
            "With each of the characters replaced by its counterpart.",
            TextFunctions::translate),
        define(
            "SPACE(count)",
            "So many blanks, up to 8000; NULL for a negative count.",
            arguments -> replicate(Literals.of(" "), arguments.integer(0))),
        define(
            "REPLICATE(text, count)",
            "Repeated; NULL for a negative count.",
            arguments -> replicate(arguments.text(0), arguments.integer(1))),
        define(
            "CONCAT(value, value, ...)",
            "Joined as text, with NULL as empty.",
            TextFunctions::concat),
        define(
            "CONCAT_WS(separator, value, value, ...)",
            "Joined by a separator, leaving out NULLs.",
            TextFunctions::concatWithSeparator));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.TEXT, description, body);
  }

  private static RexNode call(String name, String template, DataType type, RexNode... operands) {
    return Rex.call(ScalarOperator.of(name, template), type, operands);
  }

  /** A length or position is a bigint in text of a max type. */
  private static RexNode length(Arguments arguments) {
    boolean binary = Rex.kind(arguments.get(0)).isBinary();
    RexNode value = binary ? arguments.get(0) : arguments.text(0);
    return counted(Rex.call(binary ? BINARY_LEN : LEN, DataType.INT, value), value);
  }

  private static RexNode counted(RexNode count, RexNode text) {
    return Rex.type(text).precision() == DataType.MAX
        ? Conversions.implicit(count, DataType.BIGINT)
        : count;
  }

  private static Builtin sameLength(String name, String description, String template) {
    return define(
        name + "(text)",
        description,
        arguments -> call(name, template, Rex.type(arguments.text(0)), arguments.text(0)));
  }

  private static Builtin end(String name, String description, String template) {
    return define(
        name + "(text, length)",
        description,
        arguments ->
            call(
                name,
                template,
                Rex.type(arguments.text(0)),
                arguments.text(0),
                length(name, arguments.integer(1))));
  }

  /** The engine would count a negative length from the end. */
  private static RexNode length(String function, RexNode length) {
    if (Literals.exactNumber(length).filter(number -> number.signum() >= 0).isPresent()) {
      return length;
    }
    DataType type = Rex.type(length);
    String failure =
        EngineSql.fail(
            type, ErrorCode.INVALID_ARGUMENT, "The length passed to " + function + " is negative.");
    return call(function + "_LENGTH", EngineSql.when("$0 < 0", failure, "$0"), type, length);
  }

  private static RexNode substring(Arguments arguments) {
    if (Rex.kind(arguments.get(0)).isBinary()) {
      return call(
          "SUBSTRING_OF_BYTES",
          "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN array_slice($0, greatest($1, 1), greatest(CAST($1 AS BIGINT) + $2 - 1, 0)) END",
          DataType.sized(TypeKind.VARBINARY, Rex.type(arguments.get(0)).precision()),
          arguments.get(0),
          arguments.integer(1),
          length("SUBSTRING", arguments.integer(2, Integer.MAX_VALUE)));
    }
    RexNode text = arguments.text(0);
    RexNode start = arguments.integer(1);
    RexNode length = length("SUBSTRING", arguments.integer(2, Integer.MAX_VALUE));
    ScalarOperator operator =
        Literals.exactNumber(start).filter(first -> first.signum() > 0).isPresent()
            ? ScalarOperator.of("SUBSTRING", "substring($0, $1, $2)")
                .sentAs("substr($0, $1, $2)", TRINO)
            : ScalarOperator.of(
                "SUBSTRING",
                "CASE WHEN $1 > 0 THEN substring($0, $1, $2) WHEN $1 + $2 > 1 THEN left($0, $1 + $2 - 1)"
                    + " WHEN $1 + $2 <= 1 THEN left($0, 0) END");
    return Rex.call(operator, Rex.type(text), text, start, length);
  }

  private static RexNode charIndex(Arguments arguments) {
    Collation collation = collation(arguments, 2);
    return call(
        "CHARINDEX",
        "CASE WHEN $0 IS NULL OR $1 IS NULL OR $2 IS NULL THEN NULL WHEN $0 = '' THEN 0 ELSE"
            + " coalesce(nullif(strpos(substring($1, greatest($2, 1)), $0), 0) + greatest($2, 1) - 1, 0) END",
        DataType.INT,
        Keys.fold(arguments.text(0), collation),
        Keys.fold(arguments.text(1), collation),
        arguments.integer(2, 1));
  }

  private static RexNode replace(Arguments arguments) {
    Collation collation = collation(arguments, 3);
    RexNode[] operands = {arguments.text(0), arguments.text(1), arguments.text(2)};
    DataType type = longest(Conversions.commonType(List.of(operands)));
    refuseAccentBlind("REPLACE", collation);
    String caseBlind = "regexp_replace($0, regexp_escape($1), replace($2, '\\', '\\\\'), 'gi')";
    return collation.ignoresCase()
        ? call(
            "REPLACE_CASE_BLIND",
            EngineSql.when("$1 = '' AND $2 IS NOT NULL", "$0", caseBlind),
            type,
            operands)
        : call("REPLACE", "replace($0, $1, $2)", type, operands);
  }

  private static RexNode translate(Arguments arguments) {
    Collation collation = collation(arguments, 3);
    refuseAccentBlind("TRANSLATE", collation);
    RexNode[] operands = {arguments.text(0), arguments.text(1), arguments.text(2)};
    DataType type = longest(Conversions.commonType(List.of(operands)));
    String failure =
        EngineSql.fail(
            type,
            ErrorCode.INVALID_ARGUMENT,
            "The second and third arguments of TRANSLATE must be equally long.");
    String translated =
        collation.ignoresCase()
            ? "translate($0, lower($1) || upper($1), $2 || $2)"
            : "translate($0, $1, $2)";
    return call(
        collation.ignoresCase() ? "TRANSLATE_CASE_BLIND" : "TRANSLATE",
        EngineSql.when("length($1) <> length($2)", failure, translated),
        type,
        operands);
  }

  private static void refuseAccentBlind(String function, Collation collation) {
    if (collation.ignoresAccents()) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          function
              + " is not supported in an accent-blind collation. Add COLLATE with one that ends in _AS.");
    }
  }

  private static RexNode stuff(Arguments arguments) {
    ScalarOperator operator =
        ScalarOperator.of(
            "STUFF",
            "CASE WHEN $1 BETWEEN 1 AND length($0) AND $2 >= 0 THEN left($0, $1 - 1) || coalesce($3, '') || substring($0, $1 + least($2, length($0))) END");
    return Rex.call(
        operator,
        joined(List.of(arguments.text(0), arguments.text(3)), 0),
        true,
        List.of(arguments.text(0), arguments.integer(1), arguments.integer(2), arguments.text(3)));
  }

  private static RexNode replicate(RexNode text, RexNode count) {
    DataType type = longest(Rex.type(text));
    ScalarOperator operator =
        ScalarOperator.of(
            "REPLICATE",
            call ->
                Rex.type(call).precision() == DataType.MAX
                    ? "CASE WHEN $1 >= 0 THEN repeat($0, $1) END"
                    : "CASE WHEN $1 >= 0 THEN repeat($0, least($1, %s // greatest(length($0), 1))) END"
                        .formatted(Rex.type(call).precision()));
    return Rex.call(operator, type, true, List.of(text, count));
  }

  private static RexNode concat(Arguments arguments) {
    List<RexNode> parts = arguments.all().stream().map(Conversions::toText).toList();
    ScalarOperator operator =
        ScalarOperator.of("CONCAT", call -> "concat(" + ScalarOperator.operandsFrom(0, call) + ")");
    return Rex.call(operator, joined(parts, 0), false, parts);
  }

  private static RexNode concatWithSeparator(Arguments arguments) {
    List<RexNode> parts = arguments.all().stream().map(Conversions::toText).toList();
    ScalarOperator operator =
        ScalarOperator.of(
            "CONCAT_WS",
            call -> "concat_ws(coalesce($0, ''), " + ScalarOperator.operandsFrom(1, call) + ")");
    long moreSeparators = (long) Rex.type(parts.get(0)).precision() * (parts.size() - 3);
    return Rex.call(operator, joined(parts, moreSeparators), false, parts);
  }

  private static DataType joined(List<RexNode> parts, long extraLength) {
    DataType common = Conversions.commonType(parts);
    long length = extraLength + parts.stream().mapToLong(part -> Rex.type(part).precision()).sum();
    return TypeRules.sized(common.kind(), length).withCollation(common.collation());
  }

  /** For a result that may be longer than the arguments. */
  static DataType longest(DataType text) {
    int length =
        text.precision() == DataType.MAX ? DataType.MAX : DataType.longestLength(text.kind());
    return DataType.sized(text.kind(), length).withCollation(text.collation());
  }

  static Collation collation(Arguments arguments, int textCount) {
    List<RexNode> texts = IntStream.range(0, textCount).mapToObj(arguments::text).toList();
    return arguments.context().keys().collation(Conversions.commonType(texts));
  }
}
