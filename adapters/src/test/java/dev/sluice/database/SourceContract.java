package dev.sluice.database;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.testing.RecordingContext;
import dev.sluice.testing.Tables;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** What every kind of source does alike. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
abstract class SourceContract {
  private int tableCount;

  abstract Sources sources();

  abstract DatabaseSource source(String options);

  abstract void execute(String... statements);

  /** A query for the numbers from 1 up, as the column n. */
  abstract String numbers(long count);

  /** A query that works for hours before its first row. */
  abstract String endless();

  abstract String overflowing();

  Sources.Held hold(String options) {
    return sources().hold(source(options), "any");
  }

  /**
   * A test for each line of {@code declared type | literal | type and value read}, where the last
   * may be an error code instead.
   */
  Stream<DynamicTest> typeCases(String lines) {
    return lines
        .lines()
        .map(line -> DynamicTest.dynamicTest(line, () -> checkType(List.of(line.split(" \\| ")))));
  }

  private void checkType(List<String> parts) {
    String table = "typed" + tableCount++;
    execute(
        "CREATE TABLE %s (odd_one %s)".formatted(table, parts.get(0)),
        "INSERT INTO %s VALUES (%s), (NULL)".formatted(table, parts.get(1)));
    if (parts.get(2).matches("[A-Z_]+")) {
      assertFails(
          ErrorCode.valueOf(parts.get(2)),
          () -> sources().read(source(""), table),
          "'shop'",
          "odd_one");
    } else {
      assertThat(sources().read(source(""), table)).isEqualTo(parts.get(2) + "/null");
    }
  }

  @Test
  void readsComputedColumnsIntoTheTypesAskedFor() {
    try (Sources.Held held = hold("")) {
      String sums =
          "SELECT SUM(n), SUM(n) * 1.0, MIN(n), MAX(n) > 1, NULL FROM (" + numbers(300) + ") t";
      assertThat(held.rows(sums, "decimal(20,2)", "bigint", "bit", "bit", "date"))
          .containsExactly("45150.00/45150/true/true/null");
      assertThat(held.context().sourceRows).hasValue(1);
      assertFails(
          ErrorCode.OVERFLOW, () -> held.rows("SELECT 256", "tinyint"), "column tinyint", "256");
      assertFails(ErrorCode.OVERFLOW, () -> held.rows("SELECT 2", "bit"));
      assertFails(ErrorCode.CONVERSION, () -> held.rows("SELECT 1.5", "int"));
      assertFails(ErrorCode.TEXT_TOO_LONG, () -> held.rows("SELECT 'abc'", "varchar(2)"));
      assertFails(ErrorCode.OVERFLOW, () -> held.rows(overflowing(), "bigint"), "'shop'");
      assertThat(
              Tables.rows(
                  held.scan("SELECT 1, 'é😀', 3", "int", "nvarchar(2)", "int"), List.of(2, 1)))
          .containsExactly("3/é😀");
    }
  }

  @Test
  void listsTablesWithTheirKeys() {
    execute(
        "CREATE TABLE k_parent (a int NOT NULL, b int NOT NULL, PRIMARY KEY (b, a))",
        "CREATE TABLE kxparent (z int NOT NULL PRIMARY KEY)",
        "CREATE TABLE k_child (x int NOT NULL, y int, FOREIGN KEY (y, x) REFERENCES k_parent (b, a))",
        "CREATE VIEW k_view AS SELECT a FROM k_parent");
    Map<String, TableDescription> tables =
        sources().pools.listTables(source(""), "", new RecordingContext()).stream()
            .collect(Collectors.toMap(TableDescription::name, table -> table));
    assertThat(tables).containsKeys("k_parent", "k_child", "k_view");
    assertThat(describe("K_PARENT").primaryKey()).containsExactly("b", "a");
    TableDescription child = describe("[k_child]");
    assertThat(child).isEqualTo(tables.get("k_child")).isEqualTo(describe(child.location()));
    assertThat(child.columns()).extracting(Column::nullable).containsExactly(false, true);
    assertThat(child.foreignKeys())
        .extracting(key -> key.columns() + key.referencedTable() + key.referencedColumns())
        .containsExactly("[y, x]k_parent[b, a]");
    assertFails(ErrorCode.SOURCE_NOT_FOUND, () -> describe("k_paren_"), "'shop'", "k_paren_");
  }

  TableDescription describe(String location) {
    return sources().pools.describeTable(source(""), location, new RecordingContext());
  }

  @Test
  void seesATableAsItIsNow() {
    execute("CREATE TABLE altered (a int)");
    assertThat(describe("altered").columns()).hasSize(1);
    execute("ALTER TABLE altered ADD COLUMN b text");
    assertThat(describe("altered").columns()).hasSize(2);
  }

  @Test
  void scansShareOneSnapshot() {
    execute("CREATE TABLE growing (a int)", "INSERT INTO growing VALUES (1)");
    try (Sources.Held held = hold("")) {
      String sql = "SELECT a FROM " + held.lease().describe("growing").quotedName();
      assertThat(held.rows(sql, "int")).containsExactly("1");
      execute("INSERT INTO growing VALUES (2)");
      abandonHugeScan(held);
      assertThat(held.rows(sql, "int")).containsExactly("1");
    }
    assertThat(sources().read(source(""), "growing")).endsWith(" 1/2");
  }

  void abandonHugeScan(Sources.Held held) {
    Scan huge = held.scan(numbers(1_000_000_000_000L), "bigint");
    try (RowReader reader = huge.start(List.of(0)).newReader()) {
      assertThat(reader.read(Tables.batch(huge, List.of(0)))).isTrue();
    }
  }

  @Test
  void rowsThatGaveWayComeBackTheSame() {
    String sql =
        "SELECT NULLIF(n % 5, 0), -n, CASE WHEN n % 3 > 0 THEN 'é' END FROM ("
            + numbers(RowBatch.CAPACITY + 2)
            + ") t";
    try (Sources.Held held = hold("")) {
      Scan scan = held.scan(sql, "int", "decimal(30,2)", "nvarchar(1)");
      RowBatch batch = Tables.batch(scan, List.of(0, 1, 2));
      try (RowReader reader = scan.start(List.of(0, 1, 2)).newReader()) {
        reader.read(batch);
        assertThat(held.rows("SELECT 1", "int")).containsExactly("1");
        batch.clear();
        reader.read(batch);
      }
      assertThat(
              IntStream.range(0, 6).mapToObj(i -> String.valueOf(batch.column(i % 3).get(i / 3))))
          .containsExactly("4", "-2049.00", "null", "null", "-2050.00", "é");
    }
  }

  @Test
  void closingMidResultReturnsTheConnection() {
    for (int i = 0; i < 3; i++) {
      try (Sources.Held held = hold("Max Pool Size=1")) {
        abandonHugeScan(held);
      }
    }
  }

  @Test
  void eightClientsWithSixOpenScansFinishOnAPoolOfFour() throws Exception {
    ExecutorService clients = Executors.newFixedThreadPool(8);
    List<Callable<Long>> work = Collections.nCopies(8, this::sumSixInterleavedScans);
    for (Future<Long> sum : clients.invokeAll(work)) {
      assertThat(sum.get()).isEqualTo(6 * 5000L * 5001 / 2);
    }
    clients.shutdown();
  }

  private long sumSixInterleavedScans() {
    try (Sources.Held held = hold("Max Pool Size=4")) {
      Scan scan = held.scan(numbers(5000), "int");
      List<RowReader> open = new ArrayList<>();
      IntStream.range(0, 6).forEach(i -> open.add(scan.start(List.of(0)).newReader()));
      RowBatch batch = Tables.batch(scan, List.of(0));
      long sum = 0;
      for (; !open.isEmpty(); batch.clear()) {
        RowReader reader = open.remove(0);
        if (reader.read(batch)) {
          open.add(reader);
          sum += IntStream.range(0, batch.size()).mapToLong(batch.column(0)::getLong).sum();
        }
      }
      assertThat(held.context().sourceRows).hasValue(6 * 5000);
      return sum;
    }
  }

  @Test
  void cancelStopsARunningQueryAndAWaitForThePool() {
    RecordingContext waiting = new RecordingContext();
    Executor soon = CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);
    try (Sources.Held held = hold("Max Pool Size=1")) {
      soon.execute(waiting::cancel);
      assertFails(
          ErrorCode.CANCELLED, () -> sources().hold(source("Max Pool Size=1"), "any", waiting));
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      soon.execute(held.context()::cancel);
      assertFails(ErrorCode.CANCELLED, () -> held.rows(endless(), "bigint"));
      try (Sources.Held next = hold("Max Pool Size=1")) {
        assertThat(next.rows("SELECT 1", "int")).containsExactly("1");
      }
    }
  }
}
