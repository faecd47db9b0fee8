package dev.sluice.sql.function;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/**
 * A function that SQL can call.
 *
 * @param signature such as {@code ROUND(number, digits[, cut])}, which also sets how many arguments
 *     it takes; {@code ...} allows any more, and {@code datepart} and {@code json_kind} are bare
 *     words
 * @param body checks and converts the arguments, and builds the expression
 */
public record Builtin(
    String signature, Category category, String description, Function<Arguments, RexNode> body) {

  /** Where the function is listed, and whether it works on one row or many. */
  public enum Category {
    TEXT,
    MATH,
    DATE,
    CONVERSION,
    JSON,
    LOGIC,
    SYSTEM,
    AGGREGATE,
    WINDOW
  }

  public String name() {
    return signature.substring(0, signature.indexOf('('));
  }

  public boolean takesBareWord(int index) {
    return index == 0
        ? signature.contains("(datepart")
        : index == 1 && signature.contains("json_kind");
  }

  public RexNode apply(Arguments arguments) {
    String list = signature.substring(signature.indexOf('(') + 1, signature.length() - 1);
    int fewest = count(list.replaceFirst("\\[.*|, \\.\\.\\.", ""));
    int most = list.contains("...") ? Integer.MAX_VALUE : count(list);
    if (arguments.count() < fewest || arguments.count() > most) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s was given %s arguments. Write %s.".formatted(name(), arguments.count(), signature));
    }
    return body.apply(arguments);
  }

  private static int count(String parameters) {
    return parameters.isEmpty() ? 0 : CharMatcher.is(',').countIn(parameters) + 1;
  }
}
