package dev.sluice.sql.function;

import com.google.common.base.Ascii;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.HostFunction;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.json.JsonPath;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Functions on JSON text. */
final class JsonFunctions {
  private JsonFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define(
            "ISJSON(text[, json_kind])",
            "1 for an object or array, or for the VALUE, OBJECT, ARRAY or SCALAR asked for.",
            JsonFunctions::isJson),
        define(
            "JSON_VALUE(json, path)",
            "The scalar at a path, as nvarchar(4000).",
            arguments ->
                atPath(
                    HostFunction.JSON_VALUE,
                    text(DataType.longestLength(TypeKind.NVARCHAR), arguments),
                    arguments)),
        define(
            "JSON_QUERY(json[, path])",
            "The object or array at a path, as it was written.",
            arguments -> atPath(HostFunction.JSON_QUERY, text(DataType.MAX, arguments), arguments)),
        define(
            "JSON_PATH_EXISTS(json, path)",
            "1 if the path leads to a value, even null; else 0.",
            arguments -> atPath(HostFunction.JSON_PATH_EXISTS, DataType.INT, arguments)));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.JSON, description, body);
  }

  private static DataType text(int length, Arguments arguments) {
    return DataType.nvarchar(length).withCollation(Rex.type(arguments.text(0)).collation());
  }

  private static RexNode atPath(HostFunction function, DataType type, Arguments arguments) {
    RexNode path = arguments.text(1, "$");
    // A mistake in a constant path is reported even if there are no rows.
    Literals.constant(path, String.class).ifPresent(JsonPath::parse);
    return Rex.call(
        ScalarOperator.of(function.name(), function.call("$0", "$1")),
        type,
        true,
        List.of(arguments.text(0), path));
  }

  private static RexNode isJson(Arguments arguments) {
    String wanted = arguments.count() == 1 ? "DOCUMENT" : Ascii.toUpperCase(arguments.word(1));
    String test =
        switch (arguments.count() == 1 ? "" : wanted) {
          case "" -> "IN ('OBJECT', 'ARRAY')";
          case "OBJECT", "ARRAY" -> "= '" + wanted + "'";
          case "SCALAR" -> "IN ('STRING', 'NUMBER')";
          case "VALUE" -> "<> ''";
          default ->
              throw new SluiceException(
                  ErrorCode.INVALID_ARGUMENT,
                  "The second argument of ISJSON is VALUE, OBJECT, ARRAY or SCALAR.");
        };
    return Rex.call(
        ScalarOperator.of("IS_JSON_" + wanted, HostFunction.JSON_KIND.call("$0") + " " + test),
        DataType.INT,
        arguments.text(0));
  }
}
