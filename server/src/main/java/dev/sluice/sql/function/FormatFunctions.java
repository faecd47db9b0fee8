package dev.sluice.sql.function;

import com.google.common.primitives.Ints;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.HostFunction;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.TemporalSql;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Functions that write values as text, or test whether text is a value. */
final class FormatFunctions {
  /** What converts to money, which a lone sign or point does, or to a finite float. */
  private static final ScalarOperator ISNUMERIC =
      ScalarOperator.of(
          "ISNUMERIC",
          "coalesce(trim($0, ' ') <> '' AND (regexp_full_match($0, ' *([+-]? *\\p{Sc}?|\\p{Sc} *[+-]) *[0-9,]*\\.?[0-9,]* *')"
              + " OR regexp_full_match($0, ' *[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)[eEdD][+-]?[0-9]+ *')"
              + " AND isfinite(TRY_CAST(translate($0, 'dD', 'ee') AS DOUBLE))), false)");

  /** CAST takes blank text, long fractions and offsets, which are not a datetime's spellings. */
  private static final ScalarOperator ISDATE =
      ScalarOperator.of(
          "ISDATE",
          "$1 IS NOT NULL AND trim($0, ' ') <> '' AND NOT regexp_matches($0, ':[0-9]+\\.[0-9]{4}|:[0-9.]+ *[+-]')");

  private FormatFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define(
            "FORMAT(value, pattern[, culture])",
            "A number, date or time by a .NET pattern; NULL if the pattern is invalid.",
            FormatFunctions::format),
        define(
            "STR(number[, length[, decimals]])",
            "Right-aligned in 10 characters or `length`; asterisks if it does not fit.",
            FormatFunctions::str),
        define(
            "ISNUMERIC(value)",
            "1 if it converts to some number type, else 0.",
            arguments -> Rex.call(ISNUMERIC, DataType.INT, false, List.of(arguments.text(0)))),
        define(
            "ISDATE(value)",
            "1 if it converts to datetime, else 0.",
            arguments ->
                Rex.call(
                    ISDATE,
                    DataType.INT,
                    false,
                    List.of(
                        arguments.text(0),
                        Conversions.explicit(arguments.text(0), DataType.DATETIME, true)))));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.CONVERSION, description, body);
  }

  private static RexNode format(Arguments arguments) {
    DataType type = Rex.type(arguments.get(0));
    if (!type.kind().isNumeric() && !type.kind().isTemporal()) {
      throw arguments.wrongType(0, "a number, date or time");
    }
    String kind = EngineSql.string(type.kind().name());
    String pattern = "coalesce($1, '')";
    String template =
        type.kind().isNumeric()
            ? HostFunction.FORMAT_NUMBER.call("$0", kind, pattern, "$2")
            : HostFunction.FORMAT_DATE.call(
                "epoch_us(" + TemporalSql.local("$0", type) + ")",
                kind,
                pattern,
                "$2",
                TemporalSql.offsetOrZero("$0", type));
    return Rex.call(
        ScalarOperator.of("FORMAT", template),
        DataType.nvarchar(DataType.longestLength(TypeKind.NVARCHAR)),
        true,
        List.of(arguments.as(0, type), arguments.text(1), arguments.text(2, "en-US")));
  }

  private static RexNode str(Arguments arguments) {
    List<RexNode> sizes =
        Conversions.implicit(
            List.of(arguments.integer(1, 10), arguments.integer(2, 0)), DataType.INT);
    int longest = DataType.longestLength(TypeKind.VARCHAR);
    int length =
        Ints.constrainToRange(
            Literals.constant(sizes.get(0), Integer.class).orElse(longest), 1, longest);
    return Rex.call(
        ScalarOperator.of("STR", HostFunction.STR.call("$0", "$1", "$2")),
        DataType.varchar(length),
        true,
        List.of(arguments.as(0, DataType.FLOAT), sizes.get(0), sizes.get(1)));
  }
}
