package dev.sluice.sqltests.acceleration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Columnar copies are made and read when they should be, and change no answer. */
class ColumnarCopiesTest {
  private static final int CACHE_BYTES = 8 << 20;
  private static final String SUM = "SELECT COUNT(*), SUM(n) FROM t";

  private static TestGateway gateway;

  private Twins twins;
  private Path lake;

  /** All that a client can learn from a query. One that fails has only its error. */
  private record Answer(List<String> rows, List<String> messages, List<String> rejects) {}

  @BeforeAll
  static void startGateway() throws IOException {
    gateway = TestGateway.start(each -> each.withLimits(CACHE_BYTES, each.engineLimits()));
  }

  @AfterAll
  static void stopGateway() throws IOException {
    gateway.close();
  }

  @BeforeEach
  void makeTable() throws IOException, SQLException {
    twins = new Twins(gateway);
    lake = gateway.lake().resolve(twins.database);
    Files.createDirectories(lake.resolve("t"));
    twins.execute(
        """
        ALTER DATABASE %s SET RESULT_SET_CACHING OFF;
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '%s');
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','));
        CREATE EXTERNAL FILE FORMAT json WITH (FORMAT_TYPE = JSON);
        """
            .formatted(twins.database, lake.toUri()),
        table("t", "n int, s varchar(8)", "REJECT_VALUE = 100"));
  }

  @AfterEach
  void disconnect() throws SQLException {
    twins.close();
  }

  @Test
  void randomDirtyFilesGiveTheAnswersOfTheirText() throws Exception {
    int copiesRead = 0;
    int withRejects = 0;
    for (int seed = 0; seed < Integer.getInteger("sluice.seeds", 10); seed++) {
      Random random = new Random(seed * 7919L);
      DirtyTable table = new DirtyTable(random);
      String name = "r" + seed;
      write(name + "/part=1/0.txt", table.file());
      twins.execute(table.create(name));
      for (int step = 0; step < 7; step++) {
        if (step % 2 == 0) {
          write(
              "%s/part=%s/%s.txt".formatted(name, random.nextInt(3), random.nextInt(2)),
              table.file());
        }
        boolean rejects = !agree(table.query(name)).rejects().isEmpty();
        int read = copiesRead();
        copiesRead += read;
        withRejects += rejects ? read : 0;
      }
    }
    assertThat(copiesRead).isGreaterThan(30);
    assertThat(withRejects).isGreaterThan(5);
  }

  @Test
  void everyTypeKeepsItsValuesAndItsOrder() throws Exception {
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < 4; row++) {
      int i = row;
      text.append(
          DirtyTable.KINDS.stream()
              .map(kind -> Iterables.get(kind.values(), i, ""))
              .collect(joining(",", "", "\n")));
    }
    write("types/a.csv", text.toString());
    twins.execute(table("types", DirtyTable.columns(DirtyTable.KINDS), "REJECT_VALUE = 0"));
    agree("SELECT COUNT(*) FROM types", 0);
    assertThat(agree("SELECT * FROM types", 1).rows()).hasSize(4);
    String matches =
        IntStream.range(0, DirtyTable.KINDS.size())
            .mapToObj(
                i ->
                    "(SELECT COUNT(*) FROM types WHERE c%s < CAST('%s' AS %s))"
                        .formatted(
                            i,
                            DirtyTable.KINDS.get(i).values().get(1),
                            DirtyTable.KINDS.get(i).type()))
            .collect(joining(", "));
    assertThat(agree("SELECT " + matches, 1).rows()).hasSize(1);
  }

  @Test
  void largeFilesKeepTheirOrderAndRejectsWhenPartsAreText() throws Exception {
    write("t/a.csv", numbers(130_000).replace("\n70000,", "\nbad,"));
    write("t/c.csv", numbers(3));
    agree(SUM, 0);
    write("t/b.csv", "-1,b\nworse,b\n");
    Answer answer = agree("SELECT n FROM t", 2);
    assertThat(answer.rows()).hasSize(130_003);
    assertThat(answer.rejects()).hasSize(2);
    agree("SELECT * FROM t WHERE n > 129990", 3);
  }

  @Test
  void aCopyMeetsTheLimitAndTheRejectFolderOfWhicheverTableReadsIt() throws Exception {
    write("t/a.csv", "1,a\nx,b\n3,c\ny,d\n");
    agree(SUM, 0);
    twins.execute("DROP EXTERNAL TABLE t", table("t", "n int, s varchar(8)", "REJECT_VALUE = 1"));
    assertThat(agree(SUM, 1).messages().get(0)).contains("2 rows rejected of 4 read, more than");
    twins.execute(
        "DROP EXTERNAL TABLE t",
        table("t", "n int, s varchar(8)", "REJECT_VALUE = 2, REJECTED_ROW_LOCATION = 'bad'"));
    assertThat(Sql.rows(twins.fast, SUM)).containsExactly("2|4");
    assertThat(copiesRead()).isEqualTo(1);
    List<String> kept = new ArrayList<>();
    for (Path file : filesIn(lake.resolve("bad"))) {
      kept.addAll(Files.readAllLines(file));
    }
    assertThat(kept).contains("x,b", "y,d");
  }

  @Test
  void overlongTextFailsOnlyTheQueriesThatReadIt() throws Exception {
    write("t/a.csv", "1,short\n2,much too long\n");
    agree(SUM, 0);
    assertThat(agree(SUM, 1).rows()).containsExactly("2|3");
    assertThat(agree("SELECT s FROM t", 0).messages().get(0)).contains("line 2", "too long");
    twins.execute("DROP EXTERNAL TABLE t", table("t", "s varchar(2)", "REJECT_VALUE = 0"));
    write("t/a.csv", "too long\n");
    assertThat(agree("SELECT COUNT(*) FROM t", 0).rows()).containsExactly("1");
    agree("SELECT COUNT(*) FROM t", 1);
    assertThat(agree("SELECT s FROM t", 0).messages().get(0)).contains("too long for");
  }

  @Test
  void previewsLoadsAndPlainSessionsLeaveNoCopy() throws Exception {
    write("t/a.csv", numbers(5));
    agree("SELECT TOP 9 * FROM t", 0);
    try (Statement limited = twins.fast.createStatement()) {
      limited.setMaxRows(9);
      assertThat(Sql.rows(limited.executeQuery("SELECT * FROM t"))).hasSize(5);
    }
    String load = "COPY INTO loaded FROM " + Sql.literal(lake.resolve("t").toUri());
    twins.execute("CREATE TABLE loaded (n int, s varchar(8))", load, load);
    assertThat(copiesRead()).isZero();
    assertThat(analyze(twins.plain)).startsWith("Returned");
    assertThat(analyze(twins.fast)).isEqualTo("Columnar copies: read 0, made 1");
    assertThat(analyze(twins.plain)).startsWith("Returned");
    agree("SELECT TOP 2 * FROM t", 1);
  }

  @Test
  void manySmallFilesAndFilesTooLargeForTheCacheGetNone() throws Exception {
    for (int file = 0; file < 21; file++) {
      write("t/" + file + ".csv", numbers(2));
    }
    write("t/huge.csv", ("1,a," + "x".repeat(1 << 20) + "\n").repeat(9));
    write("t/middling.csv", numbers(40_000));
    agree(SUM, 0);
    agree(SUM, 1);
  }

  @Test
  void queriesThatArriveTogetherMakeOneCopy() throws Exception {
    write("t/a.csv", numbers(50_000));
    Callable<String> query =
        () -> {
          try (Connection session = gateway.connect(twins.database)) {
            return analyze(session);
          }
        };
    ExecutorService clients = Executors.newCachedThreadPool();
    List<String> lastLines = new ArrayList<>();
    for (Future<String> each : clients.invokeAll(Collections.nCopies(4, query))) {
      lastLines.add(each.get());
    }
    clients.shutdown();
    assertThat(lastLines).containsOnlyOnce("Columnar copies: read 0, made 1");
  }

  @Test
  void copiesOutlastARestartAndMayBeDeletedOrCutShort() throws Exception {
    Path cache = gateway.dataFolder().resolve("cache");
    write("t/a.csv", numbers(50_000));
    agree(SUM, 0);
    try (Statement statement = twins.fast.createStatement();
        ResultSet open = statement.executeQuery("SELECT n FROM t")) {
      for (Path file : filesIn(cache)) {
        Files.delete(file);
      }
      assertThat(Sql.rows(open)).hasSize(50_000);
    }
    assertThat(copiesRead()).isEqualTo(1);
    agree(SUM, 0);
    Path damaged = Iterables.getOnlyElement(filesIn(cache));
    write("t/b.csv", numbers(3));
    List<String> expected = agree(SUM, 1).rows();
    try (FileChannel file = FileChannel.open(damaged, StandardOpenOption.WRITE)) {
      file.truncate(1000);
    }
    String database = twins.database;
    twins.close();
    gateway.restart();
    try (Connection session = gateway.connect(database)) {
      assertThat(analyze(session)).isEqualTo("Columnar copies: read 1, made 1");
      assertThat(Sql.rows(session, SUM)).isEqualTo(expected);
    }
  }

  @Test
  void aCopyThatCannotBeWrittenFailsNoQuery() throws Exception {
    write("t/a.csv", numbers(5));
    Path drafts = gateway.dataFolder().resolve("spill").resolve("downloads");
    Files.deleteIfExists(drafts);
    Files.createDirectories(drafts.getParent());
    Files.writeString(drafts, "in the way");
    try {
      agree(SUM, 0);
      assertThat(agree(SUM, 0).rows()).containsExactly("5|10");
    } finally {
      Files.delete(drafts);
    }
  }

  private static String table(String name, String columns, String options) {
    return "CREATE EXTERNAL TABLE %s (%s) WITH (LOCATION = '%1$s', DATA_SOURCE = lake, FILE_FORMAT = csv, %s)"
        .formatted(name, columns, options);
  }

  private static String numbers(int rows) {
    return IntStream.range(0, rows).mapToObj(n -> n + ",s" + n % 97 + "\n").collect(joining());
  }

  private void write(String name, String text) throws IOException {
    Path file = lake.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private static String analyze(Connection session) throws SQLException {
    return Iterables.getLast(Sql.rows(session, "EXPLAIN ANALYZE " + SUM));
  }

  private Answer agree(String query, int copies) throws SQLException {
    Answer answer = agree(query);
    assertThat(copiesRead())
        .as("copies read by %s: %s", query, answer.messages())
        .isEqualTo(copies);
    return answer;
  }

  private Answer agree(String query) throws SQLException {
    Answer expected = answer(twins.plain, query);
    Answer actual = answer(twins.fast, query);
    // Of several faults, parallel readers report whichever they meet first.
    boolean bothFail = expected.rows().isEmpty() && actual.rows().isEmpty();
    if (!(bothFail && isOverlong(expected, actual))) {
      assertThat(actual).as(query).isEqualTo(expected);
    }
    return actual;
  }

  private static boolean isOverlong(Answer first, Answer second) {
    String faults = "(?s)\\[Failed: .*(too long for|more than REJECT_VALUE).*";
    List<String> both = List.of(first.messages().toString(), second.messages().toString());
    return both.stream().allMatch(each -> each.matches(faults))
        && both.stream().anyMatch(each -> each.contains("Declare the column longer"));
  }

  private static Answer answer(Connection session, String query) throws SQLException {
    List<String> rows;
    List<String> warnings = new ArrayList<>();
    try (Statement statement = session.createStatement()) {
      rows = Sql.rows(statement.executeQuery(query));
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        warnings.add(each.getMessage());
      }
    } catch (SQLException e) {
      return new Answer(List.of(), List.of("Failed: " + e.getMessage()), List.of());
    }
    String rejects =
        "SELECT * FROM sys.rejected_rows WHERE request_id = (" + ofLatest("request_id") + ")";
    return new Answer(
        rows,
        warnings,
        Sql.rows(session, rejects).stream()
            .map(row -> row.replaceFirst("QID\\d+", ""))
            .sorted()
            .toList());
  }

  private int copiesRead() throws SQLException {
    return Integer.parseInt(Sql.rows(twins.fast, ofLatest("columnar_copies")).get(0));
  }

  private static String ofLatest(String column) {
    return """
        SELECT TOP 1 %s FROM sys.dm_pdw_exec_requests
        WHERE session_id = CONCAT('SID', @@SPID) AND command NOT LIKE '%%dm_pdw_exec%%'
        ORDER BY CAST(SUBSTRING(request_id, 4, 20) AS int) DESC
        """
        .formatted(column);
  }
}
