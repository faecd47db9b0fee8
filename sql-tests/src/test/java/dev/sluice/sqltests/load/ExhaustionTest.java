package dev.sluice.sqltests.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A gateway process with little memory, whose data folder is a small file system of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(300)
class ExhaustionTest {
  /** About 3 MB that do not compress: few enough rows for the engine to log them at the commit. */
  private static final String SOME_ROWS =
      "SELECT CAST(NEWID() AS varchar(36)) AS s FROM GENERATE_SERIES(1, 80000)";

  private GatewayProcess server;
  private Connection connection;

  /** The small file system, as seen from outside the process. */
  private Path disk;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    String unshare = Prerequisites.program("unshare").toString();
    String mount = "mount -t tmpfs -o size=300m tmpfs \"$0\" && exec \"$@\"";
    List<String> launcher = List.of(unshare, "-rm", "sh", "-c", mount, folder.toString());
    assumeTrue(
        new ProcessBuilder(launcher).start().waitFor() == 0,
        "This machine gives processes no mounts of their own.");
    server =
        GatewayProcess.startUnder(
            launcher,
            folder.resolve("data"),
            List.of("-Xmx160m", "-XX:TieredStopAtLevel=1"),
            "--memory=100MB",
            "--spill-size=100MB",
            "--threads=1");
    disk = Path.of("/proc/" + server.handle().pid() + "/root" + folder);
    connection = server.connect();
  }

  @AfterAll
  void stop() throws IOException {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void aSortSpillsUntilItsSpaceIsUsedUp() throws Exception {
    String sort =
        "SELECT MAX(r) FROM (SELECT ROW_NUMBER() OVER (ORDER BY s) AS r, s FROM (SELECT CONCAT(value * 7919 %% 100003, SPACE(60), value) AS s FROM GENERATE_SERIES(CAST(1 AS bigint), %s)) t) u";
    assertRunsOut("--spill-size", sort.formatted(100_000_000));
    assertThat(Sql.rows(connection, sort.formatted(1000))).containsExactly("1000");
  }

  @Test
  void aResultLargerThanTheHeapStreamsAndAValueThatWouldFillItIsRefused() throws Exception {
    String wide =
        "SELECT value, REPLICATE(CAST(value %% 10 AS varchar(max)), %s) FROM GENERATE_SERIES(1, %s)";
    try (ResultSet rows = connection.createStatement().executeQuery(wide.formatted(20_000, 2500))) {
      for (int row = 1; row <= 2500; row++) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(row);
        assertThat(rows.getString(2)).isEqualTo(Integer.toString(row % 10).repeat(20_000));
      }
    }
    assertRunsOut("-Xmx", wide.formatted(20_000_000, 1));
    assertRunsOut("", "DECLARE @s varchar(max) = 'x' WHILE 1 = 1 SET @s = @s + @s");
  }

  @Test
  void aFullDiskFailsTheWriterAlone() throws Exception {
    Sql.execute(connection, "CREATE TABLE filling (s varchar(36))");
    try (Connection reader = server.connect()) {
      Sql.execute(reader, "BEGIN TRAN", "SELECT COUNT(*) FROM filling");
      Path filler = Files.write(disk.resolve("filler"), new byte[0]);
      long room = filler.toFile().getUsableSpace() - (20L << 20);
      run("fallocate", "--length", Long.toString(room), filler.toString());
      int stored = insertUntilRefused("filling");
      assertThat(Sql.rows(reader, "SELECT COUNT(*) FROM filling")).containsExactly("0");
      Files.delete(filler);
      assertGoesOn("filling", stored);
    }
  }

  /** A limit on the size of files is not seen beforehand, so the checkpoint is tried, and fails. */
  @Test
  void aDatabaseThatTheEngineGaveUpIsOpenedAgainWithEveryCommit() throws Exception {
    Sql.execute(connection, "CREATE TABLE growing (s varchar(36))");
    String pid = "--pid=" + server.handle().pid();
    run("prlimit", pid, "--fsize=" + (24L << 20) + ":");
    int stored;
    try (Connection reader = server.connect();
        ResultSet open =
            reader
                .createStatement()
                .executeQuery("SELECT value FROM GENERATE_SERIES(1, 9000000)")) {
      stored = insertUntilRefused("growing");
      assertThat(Sql.rows(connection, "SELECT 1")).containsExactly("1");
      assertThatThrownBy(() -> Sql.rows(open)).hasMessageContaining("open its database again");
    } finally {
      run("prlimit", pid, "--fsize=unlimited:");
    }
    assertThat(server.log()).contains("opened again");
    assertGoesOn("growing", stored);
  }

  private int insertUntilRefused(String table) {
    for (int stored = 0; ; stored += 80_000) {
      try {
        Sql.execute(connection, "INSERT INTO " + table + " " + SOME_ROWS);
      } catch (SQLException e) {
        assertThat(e.getMessage()).contains("disk of the gateway's data folder is full");
        return stored;
      }
    }
  }

  private void assertGoesOn(String table, int stored) throws SQLException {
    Sql.execute(connection, "INSERT INTO " + table + " VALUES ('more')");
    assertThat(Sql.rows(connection, "SELECT COUNT(*) FROM " + table))
        .containsExactly(Integer.toString(stored + 1));
    Sql.execute(connection, "DROP TABLE " + table);
  }

  private void assertRunsOut(String advice, String script) throws SQLException {
    assertThatThrownBy(() -> Sql.execute(connection, script))
        .hasMessageContaining(advice)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("53000"));
    assertThat(Sql.rows(connection, "SELECT 1")).containsExactly("1");
  }

  private static void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
