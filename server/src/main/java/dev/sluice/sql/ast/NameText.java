package dev.sluice.sql.ast;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.error.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads names that arrive as strings, as in {@code OBJECT_ID('[dbo].sales')}. */
public final class NameText {
  private static final int MOST_PARTS = 3;

  /** Three parts of 128 characters, each of them an escaped bracket. */
  private static final int LONGEST = 776;

  private static final Pattern PART =
      Pattern.compile(
          "\\s*+(?:\\[((?:[^]]++|]])*+)]|\"((?:[^\"]++|\"\")*+)\"|([^.\\[\\]\"]*+))\\s*+(\\.|\\z)");

  private NameText() {}

  /** Empty unless the text is a name of up to three parts. */
  public static Optional<ObjectName> parse(String text, Position position) {
    return parts(text, MOST_PARTS).map(parts -> of(parts, position));
  }

  /** The name with these parts, of which there are one to three. */
  public static ObjectName of(List<String> parts, Position position) {
    List<String> reversed = Lists.reverse(parts);
    return new ObjectName(
        Strings.emptyToNull(Iterables.get(reversed, 2, "")),
        Strings.emptyToNull(Iterables.get(reversed, 1, "")),
        reversed.get(0),
        position);
  }

  /** The parts between the dots, without their quotes. Only the last cannot be empty. */
  public static Optional<List<String>> parts(String text, int most) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(text);
    while (text.length() <= LONGEST && parts.size() < most && part.lookingAt()) {
      String value = unquoted(part);
      parts.add(value);
      if (part.group(4).isEmpty()) {
        return value.isEmpty() ? Optional.empty() : Optional.of(parts);
      }
      part.region(part.end(), text.length());
    }
    return Optional.empty();
  }

  /** Text that {@link #parse} reads back. A part that is absent is written as empty brackets. */
  public static String quoted(@Nullable String database, @Nullable String schema, String name) {
    return Stream.of(database, schema, name)
        .map(part -> "[" + Strings.nullToEmpty(part).replace("]", "]]") + "]")
        .collect(joining("."));
  }

  /** One spelling for all ways to quote and capitalize a name; null if the text is no name. */
  public static @Nullable String key(String text) {
    return parse(text, new Position(1, 1))
        .map(name -> quoted(name.database(), name.schema(), name.name()).toLowerCase(Locale.ROOT))
        .orElse(null);
  }

  private static String unquoted(Matcher part) {
    if (part.group(1) != null) {
      return part.group(1).replace("]]", "]");
    }
    return part.group(2) != null ? part.group(2).replace("\"\"", "\"") : part.group(3).strip();
  }
}
