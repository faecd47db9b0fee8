package dev.sluice.conformance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Resources;
import dev.sluice.sql.function.Builtin;
import dev.sluice.sql.function.Builtins;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes statements over {@code fuzz/schema.sql} from the rules in {@code fuzz/grammar.txt}. */
final class Generator {
  private static final Pattern REFERENCE = Pattern.compile("<([a-z]+)>");
  private static final int DEPTH = 4;

  private final ListMultimap<String, String> rules = ArrayListMultimap.create();

  Generator() throws IOException {
    String rule = "";
    for (String line : Resources.readLines(Resources.getResource("fuzz/grammar.txt"), UTF_8)) {
      if (line.startsWith(" ")) {
        rules.put(rule, line.strip());
      } else if (line.matches("[a-z]+ = .*")) {
        String[] sides = line.split(" = ", 2);
        rules.putAll(sides[0], Splitter.on(" | ").split(sides[1]));
      } else if (line.matches("[a-z]+")) {
        rule = line;
      }
    }
    Builtins.all().forEach(this::addCalls);
  }

  String statement(Random random) {
    return expand("statement", 0, random);
  }

  /** One alternative without the optional parameters, and one with them all. */
  private void addCalls(Builtin function) {
    String rule =
        switch (function.category()) {
          case AGGREGATE -> "aggregate";
          case WINDOW -> "windowed";
          default -> "function";
        };
    String signature = function.signature();
    String parameters = signature.substring(signature.indexOf('(') + 1, signature.length() - 1);
    for (String list : List.of(parameters.replaceFirst("\\[.*", ""), parameters)) {
      rules.put(
          rule,
          Splitter.onPattern("[^a-z_]+")
              .omitEmptyStrings()
              .splitToStream(list)
              .map(name -> rules.containsKey(name) ? "<" + name + ">" : "<value>")
              .collect(joining(", ", function.name() + "(", ")")));
    }
  }

  private String expand(String rule, int depth, Random random) {
    List<String> choices = rules.get(rule);
    // Rules that refer to no other can be chosen from at any depth.
    boolean mustEnd = depth > DEPTH && choices.stream().anyMatch(REFERENCE.asPredicate());
    return REFERENCE
        .matcher(choices.get(mustEnd ? 0 : random.nextInt(choices.size())))
        .replaceAll(found -> Matcher.quoteReplacement(expand(found.group(1), depth + 1, random)));
  }
}
