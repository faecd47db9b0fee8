package dev.sluice.sql.parse.support;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Decides which {@code SET option value} statements are accepted. */
public final class SessionOptions {
  private static final ImmutableSet<String> SWITCH = ImmutableSet.of("ON", "OFF");

  /** The options that change nothing here, each with the values that describe how Sluice works. */
  private static final ImmutableSetMultimap<String, String> FIXED =
      fixed(
          ImmutableMap.<String, String>builder()
              .put(
                  "ANSI_NULLS, ANSI_NULL_DFLT_ON, ANSI_PADDING, ANSI_WARNINGS, CONCAT_NULL_YIELDS_NULL, QUOTED_IDENTIFIER",
                  "ON")
              .put(
                  "ANSI_NULL_DFLT_OFF, ARITHIGNORE, CURSOR_CLOSE_ON_COMMIT, FMTONLY, NOEXEC, NUMERIC_ROUNDABORT, PARSEONLY",
                  "OFF")
              .put("SHOWPLAN_ALL, SHOWPLAN_TEXT, SHOWPLAN_XML, NO_BROWSETABLE", "OFF")
              .put("STATISTICS PROFILE, STATISTICS XML", "OFF")
              // With ANSI_WARNINGS on, arithmetic errors abort whatever ARITHABORT says.
              .put("ARITHABORT, FORCEPLAN, STATISTICS IO, STATISTICS TIME", "ON, OFF")
              .put("ROWCOUNT, QUERY_GOVERNOR_COST_LIMIT", "0")
              .put("TEXTSIZE", "-1, 2147483647")
              .put("DATEFORMAT", "MDY")
              .put("LANGUAGE", "US_ENGLISH, ENGLISH")
              .put(
                  "TRANSACTION ISOLATION LEVEL",
                  "READ UNCOMMITTED, READ COMMITTED, REPEATABLE READ, SNAPSHOT")
              .buildOrThrow());

  /** No statement waits for a lock. */
  private static final ImmutableSet<String> ANY_VALUE =
      ImmutableSet.of("LOCK_TIMEOUT", "DEADLOCK_PRIORITY");

  private SessionOptions() {}

  /** Several options may share one value, as in {@code SET NOCOUNT, XACT_ABORT ON}. */
  public static Statement set(List<String> names, String written, SourceToken start) {
    String value = written.toUpperCase(Locale.ROOT);
    Map<Control.Setting, SqlNode> values = new EnumMap<>(Control.Setting.class);
    for (String name : names) {
      Optional<Control.Setting> setting =
          Enums.getIfPresent(Control.Setting.class, name).toJavaUtil();
      if (setting.isPresent() && setting.get() != Control.Setting.DATEFIRST) {
        require(name, value, SWITCH, start);
        values.put(
            setting.get(),
            SqlLiteral.createExactNumeric(value.equals("ON") ? "1" : "0", start.pos()));
      } else if (!ANY_VALUE.contains(name)) {
        require(name, value, FIXED.get(name), start);
      }
    }
    return new Control.SetOptions(values);
  }

  private static void require(String name, String value, Set<String> allowed, SourceToken start) {
    if (allowed.isEmpty()) {
      throw Errors.unsupported("SET " + Ascii.truncate(name, Limits.NAME_LENGTH, "..."), start);
    }
    if (!allowed.contains(value)) {
      throw Errors.at(
          ErrorCode.NOT_SUPPORTED,
          "SET %s %s is not supported. The option can only be %s."
              .formatted(
                  name,
                  Ascii.truncate(value, Limits.NAME_LENGTH, "..."),
                  String.join(" or ", allowed)),
          start);
    }
  }

  private static ImmutableSetMultimap<String, String> fixed(Map<String, String> groups) {
    ImmutableSetMultimap.Builder<String, String> options = ImmutableSetMultimap.builder();
    groups.forEach(
        (names, values) ->
            Unsupported.phrases(names)
                .forEach(name -> options.putAll(name, Unsupported.phrases(values))));
    return options.build();
  }
}
