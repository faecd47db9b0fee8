package dev.sluice.database;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest extends SourceContract {
  private Path folder = Path.of("");
  private @Nullable Sources sources;

  @BeforeAll
  void start(@TempDir Path temporary) {
    folder = temporary;
    sources = new Sources(folder);
    execute("PRAGMA journal_mode = WAL");
  }

  @AfterAll
  void stop() {
    sources().close();
  }

  @Override
  Sources sources() {
    return Objects.requireNonNull(sources);
  }

  @Override
  DatabaseSource source(String options) {
    return source(folder.resolve("my #1 100%.db"), options);
  }

  private static DatabaseSource source(Path file, String options) {
    return new DatabaseSource(
        1, "shop", DatabaseLocation.parse("sqlite://" + file, options), null, null);
  }

  @Override
  void execute(String... statements) {
    executeIn(Path.of(source("").location().url()), statements);
  }

  private static void executeIn(Path file, String... statements) {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri())) {
      for (String sql : statements) {
        Link.execute(connection, sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  String numbers(long count) {
    return "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %s) SELECT n FROM s"
        .formatted(count);
  }

  @Override
  String endless() {
    return "SELECT count(*) FROM (" + numbers(Long.MAX_VALUE) + ")";
  }

  @Override
  String overflowing() {
    return "SELECT abs(-9223372036854775807 - 1)";
  }

  @TestFactory
  Stream<DynamicTest> types() {
    return typeCases(
        """
        integer | -9223372036854775808 | bigint -9223372036854775808
        int | 1.5 | CONVERSION
        int | 'many' | CONVERSION
        varchar(2) | 'é😀\uFFFD ' | nvarchar(max) é😀\uFFFD\s
        text | x'41' | CONVERSION
        text | CAST(x'41ff' AS text) | CONVERSION
        boolean | 1 | bit~ true
        boolean | 2 | OVERFLOW
        real | 0.1 | float~ 0.1
        real | 1e999 | CONVERSION
        real | '' | CONVERSION
        decimal(10, 2) | 19.99 | decimal(10,2)~ 19.99
        decimal(10,2) | 3 | decimal(10,2)~ 3.00
        decimal(10,2) | 1.005 | CONVERSION
        numeric | 1e10 | decimal(38,18)~ 10000000000.000000000000000000
        blob | x'00ff' | varbinary(max)~ 00ff
        date | '2024-02-29' | date~ 2024-02-29
        date | '2024-02-29 10:00' | CONVERSION
        date | 1700000000 | CONVERSION
        datetime | '2024-02-29T10:00:00.5Z' | datetime2(6)~ 2024-02-29T10:00:00.500
        datetime | '2024-02-29 10:00:00+02:00' | CONVERSION
        time | '10:00' | time(6)~ 10:00
        anything | 12 | nvarchar(max)~ 12
        """);
  }

  @Test
  void aRowidNeedsNoCheckAndCountsTheRows() {
    execute("CREATE TABLE keyed (id integer PRIMARY KEY)", "INSERT INTO keyed VALUES (11), (12)");
    try (Sources.Held held = hold("")) {
      RemoteTable table = held.lease().describe("main.keyed");
      assertThat(table.estimatedRows()).isEqualTo(2);
      assertThat(table.columns())
          .containsExactly(
              new RemoteColumn("id", DataType.BIGINT, false, "\"id\"", "\"id\"", true));
    }
  }

  @Test
  void opensOnlyExistingFilesInAllowedFolders(@TempDir Path elsewhere) throws IOException {
    Path outside = elsewhere.resolve("a.db");
    Path inData = Files.createDirectory(folder.resolve("data")).resolve("a.db");
    executeIn(outside, "CREATE TABLE t (a int)");
    executeIn(inData, "CREATE TABLE t (a int)");
    for (Path file :
        List.of(outside, inData, Files.createSymbolicLink(folder.resolve("link"), outside))) {
      assertFails(ErrorCode.SOURCE_DENIED, () -> sources().read(source(file, ""), "t"), "'shop'");
    }
    Path absent = folder.resolve("absent.db");
    assertFails(
        ErrorCode.SOURCE_NOT_FOUND, () -> sources().read(source(absent, ""), "t"), "absent.db");
    assertThat(absent).doesNotExist();
  }

  @Test
  void readsAFileThatWasReplacedAndNeverWrites() throws IOException {
    Path file = folder.resolve("old.db");
    executeIn(file, "CREATE TABLE t (a int)", "INSERT INTO t VALUES (1)");
    executeIn(folder.resolve("new.db"), "CREATE TABLE t (a int)", "INSERT INTO t VALUES (2)");
    try (Sources.Held held = sources().hold(source(file, ""), "t")) {
      assertFails(
          ErrorCode.SOURCE_UNAVAILABLE,
          () -> held.rows("DELETE FROM t RETURNING a", "int"),
          "readonly");
    }
    assertThat(sources().read(source(file, ""), "t")).isEqualTo("bigint 1");
    Files.move(folder.resolve("new.db"), file, StandardCopyOption.REPLACE_EXISTING);
    assertThat(sources().read(source(file, ""), "t")).isEqualTo("bigint 2");
  }
}
