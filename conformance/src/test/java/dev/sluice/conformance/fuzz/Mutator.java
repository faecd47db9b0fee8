package dev.sluice.conformance.fuzz;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages a statement in one or two places, with tokens and phrases from other statements. */
final class Mutator {
  private static final Pattern TOKEN =
      Pattern.compile("N?'[^']*'|\\[[^]]*]|\\d+\\.\\d+|[\\w@#$]+|[<>!+]=|<>|\\S");
  private static final int LONGEST_PHRASE = 6;

  private final List<String> pool;
  private final List<String> literals;

  Mutator(List<String> statements) {
    this.pool = statements.stream().flatMap(sql -> tokens(sql).stream()).toList();
    this.literals = pool.stream().filter(Mutator::isLiteral).distinct().toList();
  }

  String mutate(String sql, Random random) {
    List<String> tokens = tokens(sql);
    for (int changes = 1 + random.nextInt(2); changes > 0 && tokens.size() > 1; changes--) {
      int at = random.nextInt(tokens.size());
      switch (random.nextInt(10)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.set(at, pool.get(random.nextInt(pool.size())));
        case 2 -> tokens.set(at, tokens.get(random.nextInt(tokens.size())));
        case 3 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
        case 4 -> tokens.addAll(at, phrase(pool, random));
        case 5 -> tokens.addAll(at, phrase(tokens, random));
        case 6 -> tokens.subList(at, Math.min(tokens.size(), at + LONGEST_PHRASE)).clear();
        // The likeliest to get past the parser.
        default ->
            tokens.replaceAll(
                token ->
                    isLiteral(token) && random.nextInt(3) == 0
                        ? literals.get(random.nextInt(literals.size()))
                        : token);
      }
    }
    return String.join(" ", tokens);
  }

  private static List<String> phrase(List<String> tokens, Random random) {
    int start = random.nextInt(tokens.size());
    int end = Math.min(tokens.size(), start + 1 + random.nextInt(LONGEST_PHRASE));
    return List.copyOf(tokens.subList(start, end));
  }

  private static boolean isLiteral(String token) {
    return token.equals("NULL") || token.endsWith("'") || Character.isDigit(token.charAt(0));
  }

  private static List<String> tokens(String sql) {
    return TOKEN
        .matcher(sql)
        .results()
        .map(MatchResult::group)
        .collect(toCollection(ArrayList::new));
  }
}
