package dev.sluice.session;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.sluice.catalog.DataSource;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.ast.Option;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of {@code OPTION (...)}. */
record QueryHints(
    @Nullable String label,
    Pushdown pushdown,
    int maxRecursion,
    boolean recompile,
    boolean expandViews) {
  private static final String RECOMPILE = "RECOMPILE";
  private static final String EXPAND_VIEWS = "EXPAND VIEWS";
  private static final int LARGEST_MAX_RECURSION = 32767;

  /** Those without a value to check. All but the last two change nothing. */
  private static final ImmutableSet<String> PLAIN =
      ImmutableSet.of(
          "HASH JOIN",
          "LOOP JOIN",
          "MERGE JOIN",
          "HASH GROUP",
          "ORDER GROUP",
          "FORCE ORDER",
          "MAXDOP",
          "FAST",
          RECOMPILE,
          EXPAND_VIEWS);

  /** How much work databases and clusters are sent. */
  enum Pushdown {
    BY_COST,
    FORCE,
    DISABLE;

    /** Fails where the hint and the source contradict each other. */
    boolean allowsSendingTo(DataSource source) {
      if (this == FORCE && !source.pushdown()) {
        throw new SluiceException(
            ErrorCode.INVALID_OPTION,
            "FORCE EXTERNALPUSHDOWN needs PUSHDOWN = ON, but data source %s has it off. Remove the hint."
                .formatted(source.name()));
      }
      return this != DISABLE && source.pushdown();
    }
  }

  static QueryHints of(List<Option> options) {
    String label = null;
    Pushdown pushdown = Pushdown.BY_COST;
    int maxRecursion = Recursion.DEFAULT_LIMIT;
    for (Option option : options) {
      String name = option.name().text();
      if (name.equals("LABEL") && option.form() == Option.Form.STRING) {
        label = option.value();
      } else if (name.equals("FORCE EXTERNALPUSHDOWN") || name.equals("DISABLE EXTERNALPUSHDOWN")) {
        if (pushdown != Pushdown.BY_COST) {
          throw invalid(option, "EXTERNALPUSHDOWN is given twice. Keep one.");
        }
        pushdown = name.startsWith("FORCE") ? Pushdown.FORCE : Pushdown.DISABLE;
      } else if (name.equals("MAXRECURSION")) {
        maxRecursion = maxRecursion(option);
      } else if (!PLAIN.contains(name)) {
        throw invalid(
            option,
            name.equals("LABEL")
                ? "LABEL takes a string: LABEL = 'text'."
                : "The query hint " + name + " is not supported.");
      }
    }
    List<String> names = options.stream().map(option -> option.name().text()).toList();
    return new QueryHints(
        label, pushdown, maxRecursion, names.contains(RECOMPILE), names.contains(EXPAND_VIEWS));
  }

  private static int maxRecursion(Option option) {
    Integer rounds = option.form() == Option.Form.NUMBER ? Ints.tryParse(option.value()) : null;
    if (rounds == null || rounds < 0 || rounds > LARGEST_MAX_RECURSION) {
      throw invalid(
          option,
          "MAXRECURSION takes a number up to %s, or 0 for no limit."
              .formatted(LARGEST_MAX_RECURSION));
    }
    return rounds;
  }

  private static SluiceException invalid(Option option, String message) {
    return new SluiceException(ErrorCode.INVALID_OPTION, message).at(option.name().position());
  }
}
