package dev.sluice.format.text;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.testing.Tables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RejectLedgerTest {
  private static final String GOOD = "1,1\n";
  private static final String BAD = "1,x\n";

  private static TextFixture table(RejectPolicy policy) {
    return new TextFixture("a int, b int").allowing(policy);
  }

  @Test
  void failsOnlyPastTheValue() {
    TextFixture table = table(new RejectPolicy.Value(2));
    assertThat(table.rows(GOOD + BAD, BAD)).hasSize(1);
    assertThat(table.context.warnings).singleElement().asString().contains("2 rows rejected");
    assertFails(
        ErrorCode.REJECT_LIMIT_EXCEEDED,
        () -> table.rows(GOOD + BAD, BAD + BAD),
        "f0 line 2, column b: Cannot convert 'x' to int.");
  }

  @Test
  void percentagesAreCumulativeAndIncludeTheLastRows() {
    TextFixture table = table(new RejectPolicy.Percentage(30, 100));
    String first = BAD.repeat(25) + GOOD.repeat(75);
    assertThat(table.rows(first, BAD.repeat(35) + GOOD.repeat(65))).hasSize(140);
    assertFails(
        ErrorCode.REJECT_LIMIT_EXCEEDED,
        () -> table.rows(first, BAD.repeat(36) + GOOD.repeat(1000)),
        "61 rows rejected of 200");
    assertFails(ErrorCode.REJECT_LIMIT_EXCEEDED, () -> table.rows(GOOD + BAD), "30 percent");
  }

  @Test
  void rowsCountOnceWhicheverColumnsAndScansReadThem() {
    TextFixture table = table(new RejectPolicy.Value(2));
    Scan scan = table.scan(BAD + GOOD.repeat(3000) + BAD);
    assertThat(Tables.rows(scan, List.of())).hasSize(3000);
    assertThat(Tables.rows(scan, List.of(0, 0))).hasSize(3000).containsOnly("1/1");
    table.ledger.report();
    table.ledger.report();
    assertThat(table.context.rejectedRows).hasSize(2);
    assertThat(table.context.warnings).hasSize(1);
  }

  @Test
  void aQueryThatStopsEarlyAnswersForTheRowsItRead() {
    TextFixture table = table(RejectPolicy.NONE);
    Scan scan = table.scan(GOOD.repeat(5000) + BAD, BAD + GOOD.repeat(5000));
    Scan.Pass pass = scan.start(List.of(0));
    try (RowReader first = pass.newReader();
        RowReader second = pass.newReader()) {
      assertThat(first.read(Tables.batch(scan, List.of(0)))).isTrue();
      table.ledger.settle();
      assertThat(second.read(Tables.batch(scan, List.of(0)))).isTrue();
    }
    assertFails(ErrorCode.REJECT_LIMIT_EXCEEDED, table.ledger::settle, "f1 line 1");
  }

  @Test
  void theOutcomeDoesNotDependOnHowReadersInterleave() {
    Random random = new Random(3);
    Set<Boolean> failed = new HashSet<>();
    for (int round = 0; round < 20; round++) {
      String[] files =
          Stream.generate(() -> GOOD.repeat(random.nextInt(5000)) + BAD.repeat(random.nextInt(30)))
              .limit(5)
              .toArray(String[]::new);
      RejectPolicy policy =
          round % 2 == 0 ? new RejectPolicy.Percentage(0.7, 500) : new RejectPolicy.Value(70);
      String alone = outcome(policy, files, 1, random);
      assertThat(outcome(policy, files, 4, random)).isEqualTo(alone);
      failed.add(alone.contains("more than"));
    }
    assertThat(failed).containsExactlyInAnyOrder(true, false);
  }

  /** Runs two passes at once, a batch at a time from a reader chosen at random. */
  private static String outcome(
      RejectPolicy policy, String[] files, int readersEach, Random random) {
    TextFixture table = table(policy);
    Scan scan = table.scan(files);
    List<RowReader> readers = new ArrayList<>();
    for (Scan.Pass pass : List.of(scan.start(List.of(0)), scan.start(List.of(1)))) {
      Stream.generate(pass::newReader).limit(readersEach).forEach(readers::add);
    }
    try {
      while (!readers.isEmpty()) {
        RowReader reader = readers.get(random.nextInt(readers.size()));
        if (!reader.read(Tables.batch(scan, List.of(0)))) {
          readers.remove(reader);
        }
      }
    } catch (SluiceException e) {
      return e.getMessage();
    }
    table.ledger.report();
    return table.context.warnings + " " + table.context.rejectedRows.size();
  }
}
