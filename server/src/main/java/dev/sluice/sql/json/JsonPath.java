package dev.sluice.sql.json;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path such as {@code strict $.a."b c"[0]}. Where a lax one finds nothing, a strict one fails.
 */
public final class JsonPath {
  private static final Pattern ROOT = Pattern.compile(" *+(?:(lax|strict) *+)?\\$ *+");
  private static final Pattern STEP =
      Pattern.compile(
          "(?:\\. *+(?:([\\p{L}\\p{N}_]++)|(\"(?:[^\"\\\\]++|\\\\.)*+\"))|\\[ *+(\\d{1,9}) *+]) *+");
  private static final int LONGEST_SCALAR = 4000;
  private static final int MOST_STEPS = 128;

  private record Step(JsonValue.Kind container, String key) {
    ColumnOrigin.Step inFile() {
      return container == JsonValue.Kind.ARRAY
          ? new ColumnOrigin.Element(Integer.parseInt(key))
          : new ColumnOrigin.Member(key);
    }

    Optional<JsonValue> from(JsonValue value) {
      return value.kind() != container
          ? Optional.empty()
          : value.members().stream()
              .filter(member -> member.key().equals(key))
              .findFirst()
              .map(JsonValue.Member::value);
    }
  }

  private final String written;
  private final boolean strict;
  private final List<Step> steps;

  private JsonPath(String written, boolean strict, List<Step> steps) {
    this.written = written;
    this.strict = strict;
    this.steps = List.copyOf(steps);
  }

  public static JsonPath parse(String path) {
    Matcher root = ROOT.matcher(path);
    if (!root.lookingAt()) {
      throw malformed(path);
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = root.end(); at < path.length(); at = step.end()) {
      if (!step.region(at, path.length()).lookingAt()) {
        throw malformed(path);
      }
      if (steps.size() == MOST_STEPS) {
        throw new SluiceException(
            ErrorCode.LIMIT_EXCEEDED, "A JSON path may have at most " + MOST_STEPS + " steps.");
      }
      steps.add(step(step, path));
    }
    return new JsonPath(path, "strict".equals(root.group(1)), steps);
  }

  /** The path as readers of files take it. */
  public ColumnOrigin.Nested asOrigin() {
    return new ColumnOrigin.Nested(written, steps.stream().map(Step::inFile).toList(), strict);
  }

  public boolean existsIn(JsonValue document) {
    return follow(document).isPresent();
  }

  /** What JSON_VALUE gives: a scalar's text, or null. */
  public @Nullable String scalar(JsonValue document) {
    String text = scalarOfAnyLength(document);
    if (text != null && text.length() > LONGEST_SCALAR) {
      requireLax("a scalar of at most " + LONGEST_SCALAR + " characters");
      return null;
    }
    return text;
  }

  @Nullable String scalarOfAnyLength(JsonValue document) {
    JsonValue value = find(document).orElse(null);
    if (value == null || value.kind() == JsonValue.Kind.NULL) {
      return null;
    }
    if (value.isContainer()) {
      requireLax("a scalar");
      return null;
    }
    return value.text();
  }

  /** What JSON_QUERY gives: an object or an array. */
  public Optional<JsonValue> container(JsonValue document) {
    Optional<JsonValue> value = find(document).filter(found -> found.kind() != JsonValue.Kind.NULL);
    if (value.isPresent() && !value.get().isContainer()) {
      requireLax("an object or array");
    }
    return value.filter(JsonValue::isContainer);
  }

  /** The value of any kind. Of repeated keys, the first counts. */
  public Optional<JsonValue> find(JsonValue document) {
    Optional<JsonValue> value = follow(document);
    if (value.isEmpty()) {
      requireLax("a value");
    }
    return value;
  }

  private Optional<JsonValue> follow(JsonValue document) {
    Optional<JsonValue> value = Optional.of(document);
    for (Step step : steps) {
      value = value.flatMap(step::from);
    }
    return value;
  }

  private void requireLax(String wanted) {
    if (strict) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "The JSON path %s does not lead to %s. Leave out strict to get NULL instead."
              .formatted(TextConverter.quote(written), wanted));
    }
  }

  private static Step step(Matcher step, String path) {
    if (step.group(3) != null) {
      return new Step(JsonValue.Kind.ARRAY, Integer.valueOf(step.group(3)).toString());
    }
    String key =
        step.group(1) != null
            ? step.group(1)
            : JsonValue.tryParse(step.group(2)).orElseThrow(() -> malformed(path)).text();
    return new Step(JsonValue.Kind.OBJECT, key);
  }

  private static SluiceException malformed(String path) {
    return new SluiceException(
        ErrorCode.INVALID_ARGUMENT,
        "%s is not a JSON path. Write one like $.name.\"other name\"[0], without wildcards."
            .formatted(TextConverter.quote(path)));
  }
}
