package dev.sluice.conformance.slt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.TestGateway;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlLogicTest {
  private static TestGateway gateway;
  private static ScriptRunner runner;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    runner = new ScriptRunner(gateway, KnownFailures.load());
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select1.test",
        "select2.test",
        "random/aggregates/slt_good_0.test",
        "random/expr/slt_good_0.test",
        "random/groupby/slt_good_0.test",
        "index/in/10/slt_good_0.test"
      })
  void someQueriesOfAFile(String name) throws Exception {
    Report report = runner.run(new Sample(1, 60).cut(Corpus.read(name)));

    assertThat(report.surprises()).isEmpty();
    assertThat(report.queries()).isEqualTo(60);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void aSelectFilePassesWhole(int number) throws Exception {
    Report report = runner.run(Corpus.read("select" + number + ".test"));

    assertThat(report.surprises()).isEmpty();
    assertThat(report.failedQueries()).isZero();
  }

  @Test
  void reportsWhatDiffersFromTheList() throws Exception {
    String text =
        """
        query IRT rowsort
        SELECT * FROM (VALUES (9.9, 0.0625e0, ''), (10, NULL, 'é')) AS v (i, r, t)
        ----
        10
        NULL
        @
        9
        0.062
        (empty)

        query I nosort
        SELECT 1
        ----
        1 values hashing to 00000000000000000000000000000000

        statement error
        SELECT 1

        statement ok
        SELECT nothing

        skipif mssql # a remark
        statement ok
        SELECT nothing

        onlyif mssql
        halt

        statement ok
        SELECT nothing
        """;
    KnownFailures known = new KnownFailures(Map.of("own:1", "mended", "own:19", "no such column"));

    try (TestGateway own = TestGateway.start()) {
      Report report = new ScriptRunner(own, known).run(Script.parse("own", text.lines().toList()));

      assertThat(report.surprises())
          .map(line -> line.split("[ ,]")[0])
          .containsExactly("own:1\tpasses", "own:11\tgave", "own:16\tsucceeded\tSELECT");
      assertThat(report).isEqualTo(new Report(2, 1, 2, 2, report.surprises()));
    }
  }
}
