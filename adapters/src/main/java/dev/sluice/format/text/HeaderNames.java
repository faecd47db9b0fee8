package dev.sluice.format.text;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The column names that a header row, or the keys of JSON, give. */
public final class HeaderNames {
  private static final int LONGEST = 120;

  private HeaderNames() {}

  /** An empty name becomes C and its position, and a repeated one gets _2, _3 and so on. */
  public static List<String> of(List<String> cells) {
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String cell : cells) {
      String base = tidy(cell).isEmpty() ? "C" + (names.size() + 1) : tidy(cell);
      String name = base;
      while (uses.containsKey(key(name))) {
        name = base + "_" + uses.merge(key(base), 1, Integer::sum);
      }
      uses.put(key(name), 1);
      names.add(name);
    }
    return names;
  }

  /** Equal for names that differ only in case and in blanks. */
  public static String key(String name) {
    return CharMatcher.whitespace().trimAndCollapseFrom(name, ' ').toLowerCase(Locale.ROOT);
  }

  /** Whether a key of JSON can be a column's name as it is. */
  public static boolean isName(String key) {
    return !key.isBlank() && key.length() <= LONGEST;
  }

  private static String tidy(String cell) {
    String name = CharMatcher.whitespace().trimAndCollapseFrom(cell, ' ');
    return name.codePointCount(0, name.length()) > LONGEST
        ? name.substring(0, name.offsetByCodePoints(0, LONGEST)).strip()
        : name;
  }
}
