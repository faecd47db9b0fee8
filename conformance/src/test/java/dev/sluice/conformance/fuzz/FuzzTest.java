package dev.sluice.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dsluice.seed} chooses other statements, and {@code -Dsluice.rounds} how many. */
class FuzzTest {
  private static final int GENERATED_PER_ROUND = 300;

  private final Random random = new Random(Long.getLong("sluice.seed", 1));

  @Test
  void aShortRun() throws Exception {
    fuzz(2);
  }

  @Test
  @Tag("long")
  void aLongRun() throws Exception {
    fuzz(Integer.getInteger("sluice.rounds", 50));
  }

  private void fuzz(int rounds) throws Exception {
    Generator generator = new Generator();
    List<List<String>> files = TestStatements.byFile();
    Mutator mutator = new Mutator(files.stream().flatMap(List::stream).toList());
    try (Target target = new Target()) {
      for (int round = 0; round < rounds; round++) {
        target.send(generated(generator, mutator));
        target.send(damaged(files.get(random.nextInt(files.size())), mutator));
      }
      System.out.println(target.outcomes().size() + " statements: " + target.outcomes());

      assertThat(String.join("\n", target.faults())).isEmpty();
      assertThat(target.outcomes().count(Target.SUCCESS))
          .as("statements that got all the way through")
          .isGreaterThan(target.outcomes().size() / 5);
    }
  }

  private List<String> generated(Generator generator, Mutator mutator) {
    List<String> statements = new ArrayList<>();
    while (statements.size() < GENERATED_PER_ROUND) {
      String sql = generator.statement(random);
      statements.add(random.nextInt(5) == 0 ? mutator.mutate(sql, random) : sql);
    }
    return statements;
  }

  /** The originals that are not queries run too, since later statements need what they make. */
  private List<String> damaged(List<String> originals, Mutator mutator) {
    List<String> statements = new ArrayList<>();
    for (String sql : originals) {
      statements.add(mutator.mutate(sql, random));
      if (!sql.startsWith("SELECT")) {
        statements.add(sql);
      }
    }
    return statements;
  }
}
