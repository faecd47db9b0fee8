package dev.sluice.session;

import com.google.common.collect.ImmutableSet;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Option;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of {@code OPTION (...)}. None can change a result. */
record QueryHints(@Nullable String label) {
  private static final ImmutableSet<String> IGNORED =
      ImmutableSet.of(
          "HASH JOIN",
          "LOOP JOIN",
          "MERGE JOIN",
          "HASH GROUP",
          "ORDER GROUP",
          "FORCE ORDER",
          "MAXDOP",
          "RECOMPILE",
          "FAST",
          "FORCE EXTERNALPUSHDOWN",
          "DISABLE EXTERNALPUSHDOWN");

  static QueryHints of(List<Option> options) {
    String label = null;
    for (Option option : options) {
      String name = option.name().text();
      if (name.equals("LABEL") && option.form() == Option.Form.STRING) {
        label = option.value();
      } else if (!IGNORED.contains(name)) {
        String message =
            name.equals("LABEL")
                ? "LABEL takes a string: LABEL = 'text'."
                : "The query hint " + name + " is not supported.";
        throw new SluiceException(ErrorCode.INVALID_OPTION, message).at(option.name().position());
      }
    }
    return new QueryHints(label);
  }
}
