package dev.sluice.lake;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What each run of stars in a location matched. Where there is a choice, earlier ones take less.
 */
final class Wildcards {
  private static final Splitter STARS = Splitter.on('*');

  private Wildcards() {}

  /** Empty if the name does not match. */
  static Optional<List<String>> inName(String segment, String name) {
    List<String> parts = STARS.splitToList(CharMatcher.is('*').collapseFrom(segment, '*'));
    if (parts.size() == 1 || !name.startsWith(parts.get(0))) {
      return segment.equals(name) ? Optional.of(List.of()) : Optional.empty();
    }
    List<String> matched = new ArrayList<>();
    int from = parts.get(0).length();
    for (int i = 1; i < parts.size(); i++) {
      String part = parts.get(i);
      int at = i == parts.size() - 1 ? name.length() - part.length() : name.indexOf(part, from);
      if (at < from || !name.startsWith(part, at)) {
        return Optional.empty();
      }
      matched.add(name.substring(from, at));
      from = at + part.length();
    }
    return Optional.of(matched);
  }

  /**
   * For a path that the pattern selects, by naming it or a folder above it.
   *
   * @param mayNameFile whether the last segment may stand for the last name
   */
  static List<String> inPath(List<String> pattern, List<String> names, boolean mayNameFile) {
    List<String> matched = new ArrayList<>();
    int at = 0;
    for (int i = 0; i < pattern.size(); i++) {
      if (pattern.get(i).equals(LocationPattern.ANY_DEPTH)) {
        int end = endOfAnyDepth(pattern.subList(i + 1, pattern.size()), names, at, mayNameFile);
        matched.add(String.join("/", names.subList(at, end)));
        at = end;
      } else {
        matched.addAll(inName(pattern.get(i), names.get(at++)).orElseThrow());
      }
    }
    return matched;
  }

  private static int endOfAnyDepth(
      List<String> rest, List<String> names, int from, boolean mayNameFile) {
    List<String> run =
        rest.stream().takeWhile(segment -> !segment.equals(LocationPattern.ANY_DEPTH)).toList();
    int last = names.size() - run.size();
    if (run.size() == rest.size() && (mayNameFile || rest.isEmpty()) && fits(run, names, last)) {
      return last;
    }
    return IntStream.rangeClosed(from, last)
        .filter(start -> fits(run, names, start))
        .findFirst()
        .orElseThrow();
  }

  private static boolean fits(List<String> run, List<String> names, int start) {
    return IntStream.range(0, run.size())
        .allMatch(i -> inName(run.get(i), names.get(start + i)).isPresent());
  }
}
