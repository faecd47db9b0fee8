package dev.sluice.format.json;

import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.text.HeaderNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The paths of a table's columns, merged so that one walk over a row finds them all. */
final class PathTree {
  private final List<Integer> fields = new ArrayList<>();
  private final Map<String, PathTree> members = new HashMap<>();
  private final Map<Integer, PathTree> elements = new HashMap<>();

  /** Columns without a path, which match a key in any case. */
  private final Map<String, PathTree> looseMembers = new HashMap<>();

  void add(List<ColumnOrigin.Step> steps, int field) {
    PathTree node = this;
    for (ColumnOrigin.Step step : steps) {
      node =
          step instanceof ColumnOrigin.Member member
              ? node.members.computeIfAbsent(member.name(), name -> new PathTree())
              : node.elements.computeIfAbsent(
                  ((ColumnOrigin.Element) step).index(), index -> new PathTree());
    }
    node.fields.add(field);
  }

  void addName(String name, int field) {
    add(List.of(new ColumnOrigin.Member(name)), field);
    looseMembers.computeIfAbsent(HeaderNames.key(name), key -> new PathTree()).fields.add(field);
  }

  /** Those that take the value at this place. */
  List<Integer> fields() {
    return fields;
  }

  boolean hasMembers() {
    return !members.isEmpty();
  }

  boolean hasElements() {
    return !elements.isEmpty();
  }

  @Nullable PathTree member(String key) {
    return members.get(key);
  }

  @Nullable PathTree looseMember(String key) {
    return looseMembers.isEmpty() ? null : looseMembers.get(HeaderNames.key(key));
  }

  @Nullable PathTree element(int index) {
    return elements.get(index);
  }
}
